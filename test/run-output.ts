// What each kind of step prints.
import { randomUUID } from 'node:crypto';
import { ETCD_PORTS, expandHostRange } from '../lib/core/inventory';
import { does, hostsOfActions } from '../lib/core/model';

export const report = (type, fields = {}) => ({
  id: randomUUID(),
  at: new Date().toISOString(),
  type,
  ...fields,
});

export const touched = (step) =>
  step.effects.touches.names.flatMap((name) => expandHostRange(name));

/** `rows` changes the counts of some hosts. */
export function recap(hosts, rows = {}) {
  const line = (host) => {
    const { ok = 412, failed = 0, unreachable = 0 } = rows[host] ?? {};
    return `${host.padEnd(26)} : ok=${ok}  changed=31   unreachable=${unreachable}    failed=${failed}    skipped=640  rescued=0    ignored=0`;
  };
  return `PLAY RECAP ${'*'.repeat(60)}\n${hosts.map(line).join('\n')}\n`;
}

export function nodeList(ready, notReady = [], version = '1.34.3') {
  const width = Math.max(7, ...[...ready, ...notReady].map(({ length }) => length)) + 3;
  const row = (status) => (name) =>
    `${name.padEnd(width)}${status.padEnd(11)}<none>   4d    v${version}`;
  const rows = [...ready.map(row('Ready')), ...notReady.map(row('NotReady'))];
  return `${'NAME'.padEnd(width)}STATUS     ROLES    AGE   VERSION\n${rows.join('\n')}\nend of output\n`;
}

function table(head, rows) {
  const rule = `+${head.map(() => '-'.repeat(28)).join('+')}+`;
  const line = (cells) => `|${cells.map((cell) => ` ${cell.padStart(26)} `).join('|')}|`;
  return [rule, line(head), rule, ...rows.map(line), rule, ''].join('\n');
}

export function memberList(members, { peer, client } = ETCD_PORTS.main) {
  const head = ['ID', 'STATUS', 'NAME', 'PEER ADDRS', 'CLIENT ADDRS', 'IS LEARNER'];
  const row = ({ host, address, unstarted }) => [
    `8e9e05c521646${address.split('.')[3].padStart(3, '0')}`,
    ...(unstarted ? ['unstarted', ''] : ['started', `etcd-${host}`]),
    ...[`https://${address}:${peer}`, unstarted ? '' : `https://${address}:${client}`, 'false'],
  ];
  return table(head, members.map(row));
}

export function healthTable(members, { client } = ETCD_PORTS.main) {
  const row = ({ address, error }) => [
    `https://${address}:${client}`,
    String(!error),
    '9.1ms',
    error ?? '',
  ];
  return table(['ENDPOINT', 'HEALTH', 'TOOK', 'ERROR'], members.map(row));
}

const runsAPlaybook = (step) => step.kind === 'playbook' || does(step, 'playbook');

export function passingOutput(step, version?) {
  // A removal does not log in to a dead host, and still lists it.
  const leaving = Object.values(step.leaves ?? {}).flat();
  if (runsAPlaybook(step)) return recap([...new Set([...touched(step), ...leaving])]);
  const drained = hostsOfActions(step, 'drain');
  if (drained.length > 0) return drained.map((host) => `node/${host} drained\n`).join('');
  const { expectation } = step;
  const ports =
    ETCD_PORTS[step.command?.includes(`:${ETCD_PORTS.events.client}`) ? 'events' : 'main'];
  switch (expectation?.type) {
    case 'etcd-members':
      return memberList(
        expectation.members.map((one) => ({ ...one, unstarted: one.mayBeUnstarted })),
        ports,
      );
    case 'etcd-health':
      return healthTable(expectation.members, ports);
    case 'nodes':
      return nodeList(
        expectation.ready.length > 0 ? expectation.ready : ['another'],
        [],
        expectation.version ?? version,
      );
    case 'text':
      return `${expectation.includes.join('\n')}\nend of output\n`;
    case 'last-line':
      return `${expectation.line}\n`;
    case 'empty':
      return 'end of output\n';
    case 'ansible-version':
      return `ansible [core ${expectation.from}]\n`;
    default:
      return 'ok\n';
  }
}

/** What a person reports for a step that went well. */
export function passingReports(step, version?) {
  const finished = report('step-finished', { step: step.id, output: passingOutput(step, version) });
  const confirmed = report('step-confirmed', { step: step.id });
  if (step.kind === 'manual' || step.kind === 'inventory') return [confirmed];
  if (runsAPlaybook(step)) return [finished];
  const isRead = step.kind === 'command' || step.expectation?.type === 'read-by-person';
  return isRead ? [finished, confirmed] : [finished];
}

export const SERVER_TEST_VERSION = '1.33.7';

/** Through the API, passes every step before the one with this id, or all. Returns the run. */
export async function passUntil(operator, change, id?, second = operator) {
  for (;;) {
    const { run } = await operator.ok('GET', `${change}/run`);
    const now = run.progress.steps[run.progress.current];
    if (!now || now.step.id === id) return run;
    const send = (client, events) => client.ok('POST', `${change}/run/events`, { events });
    if (now.awaitsGo) await send(second, [report('go', { step: now.step.id })]);
    const { events } = await send(operator, passingReports(now.step, SERVER_TEST_VERSION));
    const verdict = events.at(-1).event.verdict;
    if (['failed', 'unclear'].includes(verdict?.state)) throw new Error(verdict.result.summary);
  }
}
