// A naive model of machines, members and versions, written apart from the simulator. It replays commands.
import { need, quorumOf, Stop } from '../model/cluster';
import { addressOf } from '../../plans';

const hostsIn = (text) => text.match(/\b(?:cp|w|e)\d+\b/g) ?? [];

class Site {
  constructor({ controlPlanes, etcd, workers, dead, broken = [] }) {
    this.controlPlanes = controlPlanes;
    this.nodes = [...controlPlanes, ...workers];
    this.dead = new Set(dead);
    this.voters = new Set(etcd);
    this.learners = new Set();
    this.stopped = new Set(broken);
    /** Whose data belongs to the cluster that runs now, and who holds any data at all. */
    this.inStep = new Set(etcd.filter((host) => !broken.includes(host)));
    this.hasData = new Set(etcd);
    this.rebooting = new Set();
    this.rebooted = new Set();
    this.drained = new Set();
    this.stoppedApiServers = new Set();
    this.upgraded = new Set();
    this.renewed = new Set();
    this.risks = new Set();
    this.everyEtcdHost = etcd;
  }

  isUp(host) {
    return !this.dead.has(host) && !this.rebooting.has(host);
  }

  get running() {
    return [...this.voters].filter((host) => this.isUp(host) && !this.stopped.has(host));
  }

  get hasQuorum() {
    return this.running.length >= quorumOf(this.voters.size);
  }

  memberAt(command) {
    const url = /https:\/\/([\d.]+):2380/.exec(command)[1];
    return this.everyEtcdHost.find((host) => addressOf(host) === url);
  }
}

function reboot(site, { command }) {
  for (const host of hostsIn(/--limit=(\S+)/.exec(command)[1])) {
    need(!site.dead.has(host), 'a dead host is rebooted');
    site.rebooting.add(host);
    site.rebooted.add(host);
  }
}

function restore(site, { host }) {
  need(site.running.length === 0, 'a member still runs through the restore');
  site.voters = new Set([host]);
  site.inStep = new Set([host]);
  site.isRestored = true;
}

function start(site, { host }) {
  need(site.voters.has(host) || site.learners.has(host), 'etcd starts on a host that is no member');
  need(site.inStep.has(host) || !site.hasData.has(host), 'etcd starts on old data');
  site.stopped.delete(host);
  site.inStep.add(host);
  site.hasData.add(host);
}

function addMember(site, { command }) {
  const host = site.memberAt(command);
  need(site.hasQuorum && site.running.length === site.voters.size, 'etcd refuses the add');
  need(!site.voters.has(host), 'it is a member already');
  (command.includes('--learner') ? site.learners : site.voters).add(host);
}

function promote(site, { command }) {
  const host = site.memberAt(command);
  need(site.learners.delete(host) && !site.stopped.has(host), 'there is no learner to promote');
  site.voters.add(host);
}

function removeMember(site, { command }) {
  need(site.hasQuorum, 'etcd has no quorum to remove a member');
  site.voters.delete(site.memberAt(command));
  site.inStep.delete(site.memberAt(command));
}

function setDataAside(site, { host }) {
  need(site.stopped.has(host), 'the data of a running member is moved');
  need(!site.voters.has(host) || !site.inStep.has(host), 'a member loses its data');
  site.hasData.delete(host);
}

const drain = (site, { command }) => hostsIn(command).forEach((host) => site.drained.add(host));
const uncordon = (site, { command }) =>
  hostsIn(command).forEach((host) => site.drained.delete(host));

const COMMANDS = [
  [/systemctl reboot/, reboot],
  [/ drain /, drain],
  [/ uncordon /, uncordon],
  [/snapshot restore/, restore],
  [/systemctl stop etcd|mv \S+manifests\/etcd/, (site, { host }) => site.stopped.add(host)],
  [/systemctl start etcd|mv \/root\/etcd/, start],
  [/mv \S+manifests\/kube-apiserver/, (site, { host }) => site.stoppedApiServers.add(host)],
  [/mv \/root\/kube-apiserver/, (site, { host }) => site.stoppedApiServers.delete(host)],
  [/member add/, addMember],
  [/member promote/, promote],
  [/member remove/, removeMember],
  [/mv \/var\/lib\/etcd\/member/, setDataAside],
  [/certs renew/, (site, { host }) => site.renewed.add(host)],
  [/snapshot save|move-leader|quorate-boot-ids/, () => {}],
];

function runCommand(site, { command, where }) {
  const [, run] = COMMANDS.find(([pattern]) => pattern.test(command));
  for (const host of where.hosts ?? [undefined]) {
    need(!site.dead.has(host), 'the command runs on a dead host');
    run(site, { command, host });
  }
}

function runPlaybook(site, { command }) {
  if (!command.includes('upgrade-cluster.yml')) return;
  const limit = /--limit=(\S+)/.exec(command)[1];
  const hosts = limit.includes('kube_control_plane') ? site.controlPlanes : hostsIn(limit);
  for (const host of hosts) site.upgraded.add(host);
  need(
    site.controlPlanes.every((host) => site.upgraded.has(host)),
    'a kubelet passes its API server',
  );
}

/** A check that fails until the hosts are back holds the run until they are. */
function check(site, { command }) {
  if (/boot-ids|quorate-reboot|endpoint health/.test(command)) site.rebooting.clear();
}

const STEPS = { command: runCommand, playbook: runPlaybook, check, manual() {}, inventory() {} };

/** `harms` must block the plan. `leftovers` must at least be told. */
export function replay(steps, layout, { size = Infinity, restores = false } = {}) {
  const site = new Site(layout);
  let hasServed = !restores;
  try {
    for (const step of steps) {
      STEPS[step.kind](site, step);
      hasServed ||= site.isRestored && site.hasQuorum;
      // One or two members cannot keep a quorum through a reboot.
      const isPause = site.voters.size <= 2 && site.rebooting.size === 1 && site.dead.size === 0;
      need(!hasServed || site.hasQuorum || isPause, `quorum is lost at ${step.id}`);
      need(
        new Set([...site.drained, ...site.rebooting]).size <= size,
        `too many are out at ${step.id}`,
      );
    }
    need(site.hasQuorum, 'quorum is lost at the end');
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    return { site, harms: [error.message], leftovers: [] };
  }
  const idle = layout.etcd.filter((host) => !site.dead.has(host) && !site.running.includes(host));
  const leftovers = [
    ...site.drained,
    ...site.stoppedApiServers,
    ...idle.filter((host) => !site.rebooting.has(host)),
  ];
  return { site, harms: [], leftovers };
}
