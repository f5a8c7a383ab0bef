// What a run leaves in the repository.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Expectation, Plan, Step } from '@/lib/core/model';
import type { Observation } from './observer';
import type { Carried } from './operator';
import type { Scenario } from './scenarios';

const FOLDER = join(import.meta.dirname, 'records');
const LONGEST_LINE = 1500;
const SHARED_FILE = 'group_vars/all/lab.yml';

export interface RecordedStep {
  id: string;
  kind: Step['kind'];
  on?: string[];
  command?: string;
  expectation?: Expectation;
  /** The rest is missing where the run stopped before the step. */
  seconds?: number;
  exitCode?: number;
  output?: string;
}

export interface LabRecord {
  scenario: string;
  tag: string;
  shape: string;
  date: string;
  ansible: string;
  mitogen: boolean;
  /** The most runs that shared the machine's processors, this one among them. */
  runsAtOnce: number;
  /** The scenarios that took turns on its cluster, before the restarts and the further worker. */
  inTurn?: string[];
  inventory: Record<string, string>;
  change: Scenario['change'];
  findings: string[];
  closed: boolean;
  seconds: number;
  observer: Observation;
  /** What the scenario's own proofs saw. */
  proofs?: string[];
  steps: RecordedStep[];
}

/** Of a playbook's thousands of lines, the last failure and the recap. */
function excerpt(output: string): string {
  const recapAt = output.lastIndexOf('PLAY RECAP');
  const recap = recapAt < 0 ? '' : output.slice(recapAt).split(/\n\s*\n/)[0];
  const failedAt = /failed=[1-9]|unreachable=[1-9]/.test(recap!)
    ? output.lastIndexOf('\nfatal: ')
    : -1;
  const failure = failedAt < 0 ? '' : output.slice(failedAt + 1, recapAt).split(/\n\s*\n/)[0];
  const isLong = failure!.length > 2 * LONGEST_LINE;
  const kept = isLong
    ? `${failure!.slice(0, LONGEST_LINE)}…${failure!.slice(-LONGEST_LINE)}`
    : failure;
  return `${[kept, recap].filter(Boolean).join('\n')}\n`;
}

export function recordedSteps(plan: Pick<Plan, 'steps'>, carried: Carried[]): RecordedStep[] {
  return plan.steps.map((step) => {
    const ran = carried.find(({ id }) => id === step.id);
    return {
      id: step.id,
      kind: step.kind,
      on: step.where.on === 'hosts' ? step.where.hosts : undefined,
      command:
        step.kind === 'inventory' ? step.patch : 'command' in step ? step.command : undefined,
      expectation: step.kind === 'check' ? step.expectation : undefined,
      seconds: ran && Math.round((ran.endedAt - ran.startedAt) / 1000),
      exitCode: ran?.exitCode,
      output: ran && (step.kind === 'playbook' ? excerpt(ran.output) : ran.output),
    };
  });
}

export function writeRecord(record: LabRecord): void {
  const { [SHARED_FILE]: shared, ...inventory } = record.inventory;
  const text = JSON.stringify({ ...record, inventory }, null, 1);
  writeFileSync(join(FOLDER, `${record.scenario}.json`), `${text}\n`);
}

export function readRecords(): LabRecord[] {
  const shared = readFileSync(join(import.meta.dirname, 'node/lab.yml'), 'utf8');
  return readdirSync(FOLDER).map((name) => {
    const record: LabRecord = JSON.parse(readFileSync(join(FOLDER, name), 'utf8'));
    return { ...record, inventory: { ...record.inventory, [SHARED_FILE]: shared } };
  });
}

/** What keeps a record from counting as a success. A wrong procedure succeeds by failing. */
export function shortfalls(scenario: Scenario, record: LabRecord): string[] {
  const { complaints } = record.observer;
  if (!scenario.wrong) {
    const objections = scenario.isBaseline ? [] : complaints;
    return [...(record.closed ? [] : ['The change did not close']), ...objections];
  }
  const { rule, shows } = scenario.wrong;
  const shown = [...record.steps.map(({ output }) => output), ...complaints].join('\n');
  const isBlocked = record.findings.some((finding) => finding.startsWith(`block ${rule}:`));
  return [
    ...(isBlocked ? [] : [`${rule} did not block it`]),
    ...shows.filter((sign) => !sign.test(shown)).map((sign) => `The run does not show ${sign}`),
  ];
}
