// Every field of a plan but its steps and findings, as lines of text to be compared.
import {
  BOARD_NOTES,
  describeState,
  type BoardNote,
  type Moment,
  type MovingMachine,
  type Plan,
} from '../../model';
import { zonedTime } from '../../plan';
import { shortChecksum, valueLines } from './step-lines';

/** By the name that each is shown under. Of a list, only the lines that differ are shown. */
type Shown = Record<string, string | string[] | undefined>;
type Field = Exclude<keyof Plan, 'formatVersion' | 'digest' | 'steps' | 'findings'>;

function machineText({ host, move, roles, address, sshHost, location }: MovingMachine): string {
  const place = location ? `, in ${location}` : '';
  return `${host} ${move} as ${roles.join(', ')}: address ${address ?? 'unknown'}, SSH to ${sshHost}${place}`;
}

function momentText({ label, voters, up, quorum, tolerated, apiServers }: Moment): string {
  const etcd = `${up.length} of ${voters.length} members up (${up.join(', ')})`;
  return `${label}: ${etcd}, quorum ${quorum}, ${tolerated} may fail, API on ${apiServers.join(', ') || 'none'}`;
}

/** A field that is added to the plan does not compile until it is here. */
const FIELDS: Record<Field, (plan: Plan) => Shown> = {
  title: ({ title }) => ({ Title: title }),
  description: ({ description }) => ({ Why: description }),
  summary: ({ summary }) => ({ 'What changes': summary.join(' ') }),
  verdict: ({ verdict }) => ({
    Verdict: verdict === 'needs-acknowledgement' ? 'has findings' : verdict,
  }),
  window: ({ window }) => ({
    Window:
      window &&
      `${zonedTime(window.start, window.timeZone)} to ${zonedTime(window.end, window.timeZone)}`,
  }),
  board: ({ board }) =>
    Object.fromEntries(
      Object.entries(BOARD_NOTES).map(([note, label]) => [label, board?.[note as BoardNote]]),
    ),
  kubespray: ({ kubespray: { tag, treatedAs, from, ansibleCore } }) => ({
    Kubespray: tag + (treatedAs ? `, treated as ${treatedAs}` : ''),
    'Upgraded from Kubespray': from?.tag,
    'ansible-core': `from ${ansibleCore.from}, below ${ansibleCore.below}`,
  }),
  inventory: ({ inventory }) => ({
    'Inventory path': inventory.path,
    'Starting inventory': shortChecksum(inventory.checksum),
    'Resulting inventory': shortChecksum(inventory.finalChecksum),
    'Ansible options': inventory.ansibleOptions?.join(' '),
  }),
  profile: ({ profile }) => ({ 'Run profile': profile && JSON.stringify(profile) }),
  controller: ({ controller }) => ({ 'Ansible is called as': controller?.adHoc.join(' ') }),
  nodeJobs: ({ nodeJobs }) => ({
    'Node steps': nodeJobs?.flatMap(({ verb, hosts, steps }) =>
      steps.map((step) => `${verb} ${hosts.map(({ host }) => host)}: ${JSON.stringify(step)}`),
    ),
  }),
  hosts: ({ hosts }) => ({
    'Hosts that are down': hosts.down.join(', '),
    'Hosts that join or leave': hosts.machines?.map(machineText) ?? [
      ...hosts.joining.map((host) => `${host} joins`),
      ...hosts.leaving.map((host) => `${host} leaves`),
    ],
  }),
  state: ({ state }) => ({ 'Left by an unfinished change': state && describeState(state) }),
  topology: ({ topology }) => ({
    Roles: [...valueLines('Before', topology.before), ...valueLines('After', topology.after)],
  }),
  pointOfNoReturn: ({ steps, pointOfNoReturn }) => ({
    'Point of no return': steps.find(({ id }) => id === pointOfNoReturn)?.title,
  }),
  timeline: ({ timeline }) => ({ Quorum: timeline.map(momentText) }),
  evidence: ({ evidence }) => ({
    Evidence: evidence?.map(
      ({ label, at, complete, stale }) =>
        `${label}, taken ${zonedTime(at, 'UTC')}${complete ? '' : ', partial'}${stale ? ', too old' : ''}`,
    ),
  }),
  drainForecast: ({ drainForecast }) => ({
    'Drain forecast': drainForecast && [
      ...drainForecast.nodes.flatMap(({ host, ...forecast }) => valueLines(host, forecast)),
      ...valueLines('Not seen', drainForecast.unseen),
      ...valueLines('Not checked', drainForecast.notModelled),
    ],
  }),
  assumptions: ({ assumptions }) => ({ Assumptions: assumptions }),
  decisions: ({ decisions }) => ({ 'Why it is planned this way': decisions }),
  labRun: ({ labRun }) => ({ 'Runs on real nodes': labRun }),
  // A rule with a finding is told of by that finding.
  rules: ({ rules }) => ({
    'Rules that do not apply': rules.flatMap(({ rule, outcome }) =>
      outcome === 'not-applicable' ? rule : [],
    ),
  }),
};

export function planLines(plan: Plan): Map<string, string[]> {
  const shown = Object.values(FIELDS).flatMap((show) => Object.entries(show(plan)));
  return new Map(shown.map(([name, text = []]) => [name, [text].flat().filter(Boolean)]));
}
