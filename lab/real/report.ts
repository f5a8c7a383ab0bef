// What is generated from the records: the tables in docs/proof.md, and what plans say of the lab.
import type { Plan } from '@/lib/core/model';
import { workOf } from '@/lib/core/operations';
import { sequenceOf, type LabRuns } from '@/lib/core/operations/lab-runs';
import { shortfalls, type LabRecord } from './record';
import { isOutdated, replan } from './replan';
import { SCENARIOS, type Scenario } from './scenarios';
import { SHAPES } from './shapes';

export interface Standing {
  scenario: Scenario;
  record?: LabRecord;
  plan?: Plan;
  state: 'not run' | 'outdated' | 'fell short' | 'current';
}

export function standings(records: LabRecord[]): Standing[] {
  return SCENARIOS.map((scenario) => {
    const record = records.find((one) => one.scenario === scenario.name);
    if (!record) return { scenario, state: 'not run' };
    const plan = replan(record);
    const standing = { scenario, record, plan };
    if (!scenario.isBaseline && isOutdated(record, plan)) return { ...standing, state: 'outdated' };
    return {
      ...standing,
      state: shortfalls(scenario, record).length > 0 ? 'fell short' : 'current',
    };
  });
}

const isPlanned = ({ scenario }: Standing): boolean => !scenario.wrong && !scenario.isBaseline;
const etcdOf = ({ shape }: Scenario): string =>
  `${SHAPES[shape]!.vars?.etcd_deployment_type ?? 'host'}`;

export function labRuns(all: Standing[]): LabRuns {
  const proven = all.filter((one) => isPlanned(one) && one.state === 'current');
  const times = new Map<string, number[]>();
  for (const { scenario, record, plan } of proven) {
    if (scenario.killAt || !record!.mitogen) continue;
    for (const step of plan!.steps.filter((one) => one.kind === 'playbook')) {
      const work = workOf(step.task!, step.argv);
      const { seconds } = record!.steps.find(({ id }) => id === step.id)!;
      times.set(work, [...(times.get(work) ?? []), seconds!]);
    }
  }
  const median = (list: number[]): number => list.toSorted((a, b) => a - b)[list.length >> 1]!;
  return {
    // A follow-up's commands may be those of a whole change, but they found half the work done.
    runs: proven
      .filter(({ scenario }) => !scenario.followUp)
      .map(({ scenario, plan }) => ({
        scenario: scenario.name,
        tag: plan!.kubespray.tag,
        etcd: etcdOf(scenario),
        sequence: sequenceOf(plan!.steps),
      })),
    seconds: Object.fromEntries([...times].map(([work, list]) => [work, median(list)])),
  };
}

const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

function carriedBy(scenario: Scenario): string {
  const { carrier = 'runner', carry, throughBastion, killAt, followUp } = scenario;
  if (carry) return 'runner, at the consoles';
  if (followUp) return 'dashboard, after a kill';
  if (throughBastion) return 'runner, plain Ansible, sudo';
  return killAt ? 'runner, killed and resumed' : carrier;
}

function resultOf({ scenario, record, state }: Standing, success: string): string {
  if (state === 'fell short') return `**Fell short.** ${shortfalls(scenario, record!).join('. ')}`;
  if (state === 'current') return success;
  return state === 'outdated' ? '**Outdated**' : '**Not run**';
}

function figuresOf(record: LabRecord | undefined): string[] {
  if (!record) return ['', '', '', ''];
  const { writes, failedWrites, secondsWithoutQuorum } = record.observer;
  const failed = `${failedWrites.length} of ${writes}`;
  return [`${record.seconds} s`, failed, `${secondsWithoutQuorum} s`, `${record.runsAtOnce}`];
}

const FIGURES = ['Time', 'Failed writes', 'Without quorum', 'Labs at once'];

/** Each table, by the name of its place in the page. */
export function tables(all: Standing[]): Record<string, string> {
  const named = (name: string): LabRecord | undefined =>
    all.find(({ scenario }) => scenario.name === name)?.record;
  const planned = all.filter(isPlanned).map((one) => {
    const { name, shape } = one.scenario;
    const about = [`\`${name}\``, SHAPES[shape]!.tag, carriedBy(one.scenario)];
    return [...about, resultOf(one, 'Content'), ...figuresOf(one.record)];
  });
  const wrong = all.flatMap((one) => {
    const { name, wrong: expected } = one.scenario;
    return expected
      ? [[`\`${name}\``, `\`${expected.rule}\``, resultOf(one, expected.outcome)]]
      : [];
  });
  const compared = [
    ['Release 4018494', ...figuresOf(named('baseline'))],
    ['This release', ...figuresOf(named('replace-first'))],
  ];
  return {
    scenarios: table(['Scenario', 'Tag', 'Carried by', 'Observer', ...FIGURES], planned),
    wrong: table(['Procedure', 'Blocked by', 'What happened'], wrong),
    comparison: table(['Plan', ...FIGURES], compared),
  };
}

export function withTables(page: string, all: Standing[]): string {
  const byName = tables(all);
  return page.replace(
    /<!-- records: (\w+) -->[^]*?<!-- end -->/g,
    (_, name: string) => `<!-- records: ${name} -->\n\n${byName[name]}\n\n<!-- end -->`,
  );
}
