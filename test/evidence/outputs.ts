import { addressOf, CONTROL_PLANES } from '../plans';

// What etcdctl and kubectl print about the cluster of `clusterFiles()`.

export const CLUSTER_ID = 14841639068965178418n;

/** Beyond what a JavaScript number holds, as real IDs are. */
export function memberId(host, events = false) {
  const serial = BigInt(addressOf(host).split('.').at(-1));
  return 2n ** 63n + serial * 0x1234567890abcdn + (events ? 7n : 0n);
}
export const hexId = (host, events) => memberId(host, events).toString(16);

const clientUrl = (host, events) => `https://${addressOf(host)}:${events ? 2383 : 2379}`;
const peerUrl = (host, events) => `https://${addressOf(host)}:${events ? 2382 : 2380}`;

function json(value) {
  const text = JSON.stringify(value, (_, one) => (typeof one === 'bigint' ? `${one}n` : one));
  return `${text.replace(/"(\d+)n"/g, '$1')}\n`;
}

export function etcdTable(headings, rows) {
  const widths = headings.map((heading, column) =>
    Math.max(heading.length, ...rows.map((row) => String(row[column]).length)),
  );
  const border = `+${widths.map((width) => '-'.repeat(width + 2)).join('+')}+`;
  const line = (cells) =>
    `| ${cells.map((cell, column) => String(cell).padStart(widths[column])).join(' | ')} |`;
  return `${[border, line(headings), border, ...rows.map(line), border].join('\n')}\n`;
}

const plain = (rows) => rows.map((row) => `${row.join(', ')}\n`).join('');

export function memberList(
  hosts = CONTROL_PLANES,
  {
    format = 'json',
    unstarted = [],
    learners = [],
    events = false,
    clusterId = CLUSTER_ID + (events ? 1n : 0n),
  } = {},
) {
  const members = hosts.map((host, index) => ({
    ID: memberId(host, events),
    name: unstarted.includes(host) ? undefined : `etcd${index + 1}`,
    peerURLs: [peerUrl(host, events)],
    clientURLs: unstarted.includes(host) ? undefined : [clientUrl(host, events)],
    isLearner: learners.includes(host) || undefined,
  }));
  const header = { cluster_id: clusterId, member_id: members[0].ID, raft_term: 2 };
  if (format === 'json') return json({ header, members });
  const rows = members.map(({ ID, name = '', peerURLs, clientURLs = [], isLearner = false }) => {
    const status = name ? 'started' : 'unstarted';
    return [ID.toString(16), status, name, peerURLs.join(), clientURLs.join(), isLearner];
  });
  const headings = ['ID', 'STATUS', 'NAME', 'PEER ADDRS', 'CLIENT ADDRS', 'IS LEARNER'];
  return format === 'table' ? etcdTable(headings, rows) : plain(rows);
}

export function health(
  hosts = CONTROL_PLANES,
  { format = 'json', down = [], error = 'context deadline exceeded', events = false } = {},
) {
  const rows = hosts.map((host) => ({
    endpoint: clientUrl(host, events),
    health: !down.includes(host),
    took: '9.1ms',
    error: down.includes(host) ? error : undefined,
  }));
  const line = (row) =>
    row.health
      ? `${row.endpoint} is healthy: successfully committed proposal: took = 9.1ms\n`
      : `${row.endpoint} is unhealthy: failed to commit proposal: ${row.error}\n`;
  const cells = rows.map((row) => [row.endpoint, row.health, row.took, row.error ?? '']);
  const printed = {
    json: json(rows),
    table: etcdTable(['ENDPOINT', 'HEALTH', 'TOOK', 'ERROR'], cells),
    plain: rows.map(line).join(''),
  };
  return printed[format] + (down.length > 0 ? 'Error: unhealthy cluster\n' : '');
}

export function status(
  hosts = CONTROL_PLANES,
  { format = 'json', leader = 'cp1', silent = [], errors = undefined, version = '3.5.21' } = {},
) {
  const failures = silent.map(
    (host) =>
      `Failed to get the status of endpoint ${clientUrl(host)} (context deadline exceeded)\n`,
  );
  const answering = hosts.filter((host) => !silent.includes(host));
  const statusOf = (host) => ({
    Endpoint: clientUrl(host),
    Status: {
      header: { cluster_id: CLUSTER_ID, member_id: memberId(host), revision: 9, raft_term: 2 },
      version,
      dbSize: 25_000_000,
      leader: leader ? memberId(leader) : undefined,
      errors,
    },
  });
  if (format === 'json') return failures.join('') + json(answering.map(statusOf));

  const is36 = version.startsWith('3.6');
  const rowOf = (host) => ({
    ENDPOINT: clientUrl(host),
    ID: hexId(host),
    VERSION: version,
    ...(is36 && { 'STORAGE VERSION': '3.6.0' }),
    'DB SIZE': '25 MB',
    ...(is36 && { 'IN USE': '10 MB', 'PERCENTAGE NOT IN USE': '60%', QUOTA: '2.1 GB' }),
    'IS LEADER': host === leader,
    'IS LEARNER': false,
    'RAFT TERM': 2,
    'RAFT INDEX': 90,
    'RAFT APPLIED INDEX': 90,
    ERRORS: errors?.join(', ') ?? '',
    ...(is36 && { 'DOWNGRADE TARGET VERSION': '', 'DOWNGRADE ENABLED': false }),
  });
  const rows = answering.map((host) => Object.values(rowOf(host)));
  const table = etcdTable(Object.keys(rowOf(hosts[0])), rows);
  return failures.join('') + (format === 'table' ? table : plain(rows));
}

export function alarms(...hostsOutOfSpace) {
  const raised = hostsOutOfSpace.map((host) => ({ memberID: memberId(host), alarm: 1 }));
  return json({
    header: { cluster_id: CLUSTER_ID },
    alarms: raised.length > 0 ? raised : undefined,
  });
}

/** `kubectl get nodes` of these objects. */
export function nodeTable(nodes, { wide = false } = {}) {
  const rowOf = ({ metadata, spec, status }) => ({
    NAME: metadata.name,
    STATUS:
      (status.conditions[0].status === 'True' ? 'Ready' : 'NotReady') +
      (spec.unschedulable ? ',SchedulingDisabled' : ''),
    ROLES: 'node-role.kubernetes.io/control-plane' in metadata.labels ? 'control-plane' : '<none>',
    AGE: '41d',
    VERSION: status.nodeInfo.kubeletVersion,
    ...(wide && {
      'INTERNAL-IP': status.addresses[0].address,
      'EXTERNAL-IP': '<none>',
      'OS-IMAGE': 'Ubuntu 24.04.2 LTS',
      'KERNEL-VERSION': '6.8.0-55-generic',
      'CONTAINER-RUNTIME': 'containerd://2.1.5',
    }),
  });
  const rows = [Object.keys(rowOf(nodes[0])), ...nodes.map((one) => Object.values(rowOf(one)))];
  const line = (cells) => cells.map((cell) => `${cell.padEnd(14)}   `).join('');
  return rows.map((cells) => `${line(cells).trimEnd()}\n`).join('');
}

export function recap(hosts, faults = {}) {
  const line = (host) => {
    const { failed = 0, unreachable = 0 } = faults[host] ?? {};
    return `${host.padEnd(26)} : ok=41   changed=3    unreachable=${unreachable}    failed=${failed}    skipped=9    rescued=0    ignored=0   \n`;
  };
  return `PLAY RECAP ${'*'.repeat(60)}\n${hosts.map(line).join('')}`;
}

/** Output under the command that printed it, as copied from a terminal. */
export const typed = (command, output) => `root@cp1:~# ${command}\n${output}`;
