// What has run on real nodes. `npm run lab -- report` writes runs.json from the lab's records.
import { PLAYBOOK_FILE } from '../../inventory';
import { foldWaves, type Cluster, type Step } from '../../model';
import recorded from './runs.json' with { type: 'json' };

export interface LabRuns {
  runs: { scenario: string; tag: string; etcd: string; sequence: string[] }[];
  /** For each kind of playbook step, the median of its times. */
  seconds: Record<string, number>;
}

const RECORDED: LabRuns = recorded;

// The lab's mirrors are local, and Mitogen makes its playbooks about twice as fast.
const SLOWER_THAN_THE_LAB = 2;

/** The same for steps that do the same thing to other hosts: `join scale.yml`. */
export function workOf(task: string, argv: readonly string[] = []): string {
  const playbooks = argv.filter((word, at) => /\.yml$/.test(word) && argv[at - 1] !== '-i');
  const isUngraceful = argv.some((word) => word.includes('allow_ungraceful_removal'));
  return [task, ...playbooks, ...(isUngraceful ? ['down'] : [])].join(' ');
}

/** What a run asks of Kubespray, under any profile: its playbooks, and the options that follow them. */
export function askedOf({ argv, actions = [] }: Extract<Step, { kind: 'playbook' }>): string[] {
  const files = actions.flatMap((one) =>
    one.type === 'playbook' ? PLAYBOOK_FILE[one.playbook] : [],
  );
  const last = argv.findLastIndex((word, at) => !word.startsWith('-') && argv[at - 1] !== '-e');
  return [...files, ...argv.slice(last + 1)];
}

const TEAMS_TASKS = ['gate', 'before-wave', 'after-wave', 'work'];

/** A step that changes the cluster, without its hosts and addresses. */
function outline(step: Step): string | undefined {
  if (step.kind !== 'playbook' && step.kind !== 'command') return undefined;
  if (step.task === undefined) return 'own';
  // The team's commands in a wave have a finding of their own.
  if (step.origin === 'author') return TEAMS_TASKS.includes(step.task) ? undefined : 'own';
  if (step.kind === 'command') {
    const objects = step.actions?.flatMap((one) => {
      if (one.type === 'edit') return one.document;
      return 'what' in one ? one.what : [];
    });
    return [step.task, ...(objects ?? [])].join(' ');
  }
  const asked = askedOf(step);
  const options = asked.flatMap((word) => {
    if (word.startsWith('{')) return Object.keys(JSON.parse(word));
    if (word.startsWith('--limit=')) return word.includes('!') ? '--limit=!' : '--limit';
    return word.startsWith('--') ? word : [];
  });
  return step.optional ? undefined : [workOf(step.task, asked), ...options].join(' ');
}

/** Doing the same to more hosts, one after another, is the same sequence. */
export function sequenceOf(steps: readonly Step[]): string[] {
  const outlines = foldWaves(steps).flatMap((run) =>
    run.steps.flatMap((step) => outline(step) ?? []),
  );
  return outlines.filter((one, index) => one !== outlines[index - 1]);
}

/** A sentence on whether these steps have run on real nodes; undefined if they change nothing. */
export function labRunOf(
  { settings }: Cluster,
  tag: string,
  steps: readonly Step[],
  { runs } = RECORDED,
): string | undefined {
  const sequence = sequenceOf(steps);
  if (sequence.length === 0) return undefined;
  const etcd = settings.etcdDeployment;
  const alike = runs.filter((run) => String(run.sequence) === String(sequence));
  const same = alike.find((run) => run.tag === tag && run.etcd === etcd);
  const setting = `Kubespray ${tag} and ${etcd} etcd`;
  if (same) return `This sequence has run on real nodes with ${setting} (${same.scenario}).`;
  const near = alike[0] ? ` It has with ${alike[0].tag} and ${alike[0].etcd} etcd.` : '';
  return `This sequence has not run on real nodes with ${setting}: rehearse it first.${near}`;
}

export function recordedMinutes(work: string, { seconds } = RECORDED): number | undefined {
  return Object.hasOwn(seconds, work) ? (seconds[work]! * SLOWER_THAN_THE_LAB) / 60 : undefined;
}
