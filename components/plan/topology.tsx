import type { ReactNode } from 'react';
import { except, ROLES, type Plan, type Role, type Topology } from '@/lib/core/model';
import { TONES, type Tone } from '../ui/status';

export const ROLE_TITLE: Record<Role, string> = {
  'control-plane': 'Control plane',
  etcd: 'etcd',
  worker: 'Workers',
  'calico-rr': 'Route reflectors',
};

const PLAIN_SHOWN = 5;
const MARKED_SHOWN = 24;

type Mark = 'joining' | 'leaving' | 'down';
type Marks = Partial<Record<Mark, string[]>>;
const MARK_TONE: Record<Mark, Tone> = { joining: 'info', leaving: 'warn', down: 'bad' };

function RoleHosts({
  role,
  hosts,
  marks = {},
}: {
  role: Role;
  hosts: string[];
  marks?: Marks;
}): ReactNode {
  const marksByHost = new Map<string, Mark[]>();
  for (const [mark, marked] of Object.entries(marks) as [Mark, string[]][]) {
    for (const host of marked) marksByHost.set(host, [...(marksByHost.get(host) ?? []), mark]);
  }
  const firstMatters = role === 'control-plane' || role === 'etcd';
  const chosen = new Set([
    ...hosts
      .filter((host) => !marksByHost.has(host))
      .slice(0, firstMatters ? MARKED_SHOWN : PLAIN_SHOWN),
    ...hosts.filter((host) => marksByHost.has(host)).slice(0, MARKED_SHOWN),
  ]);

  return (
    <ul className="flex flex-wrap content-start items-center gap-1">
      {hosts
        .filter((host) => chosen.has(host))
        .map((host) => {
          const own = marksByHost.get(host) ?? [];
          const last = own.at(-1);
          const tone = last && TONES[MARK_TONE[last]];
          const words = [...(firstMatters && host === hosts[0] ? ['first'] : []), ...own];
          return (
            <li
              key={host}
              className={`rounded border px-1.5 py-0.5 text-xs ${tone ? `${tone.fill} ${tone.text}` : 'bg-sunken'}`}
            >
              <span className="font-mono font-medium wrap-anywhere">{host}</span>
              {words.length > 0 && (
                <span className={tone ? '' : 'text-muted'}> · {words.join(', ')}</span>
              )}
            </li>
          );
        })}
      {hosts.length > chosen.size && (
        <li className="text-muted px-1 text-xs">
          and {(hosts.length - chosen.size).toLocaleString('en')} more
        </li>
      )}
      {hosts.length === 0 && <li className="text-muted text-xs">None</li>}
    </ul>
  );
}

function rolesIn(...topologies: Topology[]): Role[] {
  return ROLES.filter(
    (role) => role !== 'calico-rr' || topologies.some((one) => one[role].length > 0),
  );
}

function RoleHeading({ role, topologies }: { role: Role; topologies: Topology[] }): ReactNode {
  const size = topologies.map((one) => one[role].length.toLocaleString('en')).join(' → ');
  return (
    <p className="font-medium">
      {ROLE_TITLE[role]}{' '}
      <span className="text-muted font-normal whitespace-nowrap tabular-nums">{size}</span>
    </p>
  );
}

export function TopologyView({
  topology,
  marks,
}: {
  topology: Topology;
  marks?: Marks;
}): ReactNode {
  return (
    <div className="divide-y">
      {rolesIn(topology).map((role) => (
        <div
          key={role}
          className="grid grid-cols-1 gap-x-4 gap-y-1 px-4 py-2.5 sm:grid-cols-[9rem_minmax(0,1fr)]"
        >
          <RoleHeading role={role} topologies={[topology]} />
          <RoleHosts role={role} hosts={topology[role]} marks={marks} />
        </div>
      ))}
    </div>
  );
}

export function TopologyChange({ plan }: { plan: Plan }): ReactNode {
  const { before, after } = plan.topology;
  const { joining, leaving, down } = plan.hosts;
  const stillDown = except(down, leaving);
  const row =
    'grid grid-cols-2 gap-x-4 gap-y-1 px-4 sm:grid-cols-[9rem_minmax(0,1fr)_minmax(0,1fr)]';
  return (
    <div className="divide-y">
      <div className={`${row} text-muted py-2 text-xs font-medium`}>
        <span className="sm:col-start-2">Before</span>
        <span>After</span>
      </div>
      {rolesIn(before, after).map((role) => (
        <div key={role} className={`${row} py-2.5`}>
          <div className="max-sm:col-span-2">
            <RoleHeading role={role} topologies={[before, after]} />
          </div>
          <RoleHosts role={role} hosts={before[role]} marks={{ leaving, down }} />
          <RoleHosts role={role} hosts={after[role]} marks={{ joining, down: stillDown }} />
        </div>
      ))}
    </div>
  );
}
