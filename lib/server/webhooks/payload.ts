import type { AuditEvent } from '@/lib/contract/accounts';
import { changeLabel } from '@/lib/contract/changes';
import type { WebhookEvent, WebhookFormat } from '@/lib/contract/webhooks';
import { publicUrl } from '../settings';

export const TEST_EVENT = 'webhook.test';

export interface Occurrence extends Pick<AuditEvent, 'at' | 'actor' | 'cluster' | 'detail'> {
  type: WebhookEvent | typeof TEST_EVENT;
  change: { id: string; number: number; title: string } | null;
}

const HEADLINES: Record<Occurrence['type'], string> = {
  'change.submitted': 'Submitted for review',
  'change.approved': 'Approval given',
  'change.sent-back': 'Changes requested',
  'change.break-glass': 'Started by breaking the glass',
  'run.started': 'Run started',
  'run.failed': 'A step failed',
  'run.closed': 'Run closed',
  'run.abandoned': 'Run abandoned',
  'change.done': 'Done',
  [TEST_EVENT]: 'A test from Quorate',
};

function linkTo({ change }: Occurrence): string | null {
  const site = publicUrl();
  return site && change ? `${site.origin}/changes/${change.id}` : null;
}

const WAIVED: Record<string, string> = {
  'not-approved': 'without approval',
  'before-window': 'before its window',
  'after-window': 'after its window',
  freeze: 'in a freeze',
};

function waivedText({ waived = '' }: Occurrence['detail']): string {
  const codes = new Set(String(waived).split(', '));
  return [...codes].flatMap((code) => (WAIVED[code] ? `, ${WAIVED[code]}` : [])).join('');
}

function headline(type: Occurrence['type'], { afterWave }: Occurrence['detail']): string {
  return afterWave ? `Run stopped after wave ${afterWave}, as asked` : HEADLINES[type];
}

function sentence({ type, actor, cluster, change, detail }: Occurrence): string {
  const { approvals, needed } = detail;
  const tally = approvals && needed ? `, ${approvals} of ${needed}` : '';
  const what = change ? `: ${changeLabel(change.number)} ${change.title}` : '';
  const where = cluster ? ` on ${cluster.name}` : '';
  return `${headline(type, detail)}${waivedText(detail)}${tally}${what}${where}${actor ? ` (${actor.name})` : ''}`;
}

/**
 * A title can neither call a channel nor disguise a link. Slack does both with `<…>`. Mattermost
 * takes the same payload, and also reads `@all`, `~channel` and `[text](address)`. It has no escape
 * for a mention, so a zero-width space parts each of these.
 */
function chatText(text: string): string {
  return text
    .replace(/\p{Bidi_Control}/gu, '')
    .replace(/\s+/g, ' ')
    .replace(/[@~\]]/g, '$&\u200b')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

export function bodyOf(occurrence: Occurrence, format: WebhookFormat): string {
  const url = linkTo(occurrence);
  const text = sentence(occurrence);
  if (format === 'slack') {
    return JSON.stringify({ text: chatText(text) + (url ? ` <${url}|Open>` : '') });
  }
  const { type, at, actor, cluster, change, detail } = occurrence;
  const data = { text, url, actor, cluster, change, detail };
  return JSON.stringify({ formatVersion: 1, type, timestamp: at, data });
}
