// The one status vocabulary. A colour never stands alone: it has an icon and a word.
import {
  Ban,
  CircleCheck,
  CircleCheckBig,
  CircleHelp,
  CircleMinus,
  Eye,
  History,
  Info,
  OctagonX,
  PencilLine,
  Play,
  TriangleAlert,
  Undo2,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';

export const TONES = {
  good: { text: 'text-good', fill: 'bg-good-soft border-good/30', icon: CircleCheck },
  warn: { text: 'text-warn', fill: 'bg-warn-soft border-warn/30', icon: TriangleAlert },
  bad: { text: 'text-bad', fill: 'bg-bad-soft border-bad/30', icon: OctagonX },
  info: { text: 'text-accent', fill: 'bg-accent-soft border-accent/30', icon: Info },
  neutral: { text: 'text-muted', fill: 'bg-sunken border-line', icon: CircleHelp },
};
export type Tone = keyof typeof TONES;

interface Status {
  word: string;
  tone: Tone;
  icon?: LucideIcon;
}

const STATUSES = {
  ready: { word: 'Ready', tone: 'good' },
  'needs-acknowledgement': { word: 'Needs acknowledgement', tone: 'warn' },
  blocked: { word: 'Blocked', tone: 'bad' },
  unchecked: { word: 'Not checked', tone: 'neutral' },

  block: { word: 'Blocks', tone: 'bad' },
  acknowledge: { word: 'Acknowledge', tone: 'warn' },
  acknowledged: { word: 'Acknowledged', tone: 'neutral', icon: CircleCheck },
  note: { word: 'Note', tone: 'info' },

  passed: { word: 'Passed', tone: 'good' },
  finding: { word: 'Finding', tone: 'warn' },
  'not-applicable': { word: 'Not applicable', tone: 'neutral', icon: CircleMinus },

  healthy: { word: 'Healthy', tone: 'good' },
  unhealthy: { word: 'Unhealthy', tone: 'bad' },
  unknown: { word: 'Unknown', tone: 'neutral' },

  draft: { word: 'Draft', tone: 'neutral', icon: PencilLine },
  'in-review': { word: 'In review', tone: 'info', icon: Eye },
  'changes-requested': { word: 'Changes requested', tone: 'warn', icon: Undo2 },
  approved: { word: 'Approved', tone: 'good' },
  running: { word: 'Running', tone: 'info', icon: Play },
  abandoned: { word: 'Ended early', tone: 'warn', icon: Ban },
  done: { word: 'Done', tone: 'neutral', icon: CircleCheckBig },
  cancelled: { word: 'Cancelled', tone: 'neutral', icon: Ban },
  superseded: { word: 'Superseded', tone: 'neutral', icon: History },
  stale: { word: 'Out of date', tone: 'warn', icon: History },
} satisfies Record<string, Status>;
export type StatusName = keyof typeof STATUSES;

export function Badge({ word, tone, icon }: Status): ReactNode {
  const Icon = icon ?? TONES[tone].icon;
  return (
    <span
      className={`inline-flex shrink-0 items-center gap-1 rounded-full border py-px pr-2 pl-1.5 align-middle font-sans text-xs font-medium whitespace-nowrap ${TONES[tone].text} ${TONES[tone].fill}`}
    >
      <Icon className="size-3.5" />
      {word}
    </span>
  );
}

export function StatusBadge({ status }: { status: StatusName }): ReactNode {
  return <Badge {...STATUSES[status]} />;
}
