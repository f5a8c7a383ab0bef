import { expect } from 'vitest';
import { collectScript } from '@/lib/core/evidence';
import { checkWith, requestWith } from '@/test/evidence';
import { judged } from '@/test/judged-outputs';
import { remove } from '@/test/plans';

/** The inventory of the lab's cluster, for `checkWith` and `planWith`. */
export function clusterOf(lab) {
  return { vars: { ...lab.vars, kube_version: lab.version.slice(1) } };
}

/** Runs the generated script, as written, on `host`. */
export async function collect(lab, host) {
  const script = collectScript(requestWith([remove('w1')], [], clusterOf(lab)));
  const { ok, output } = await lab.runOn(host, script);
  expect(ok, output).toBe(true);
  return { content: output, at: new Date().toISOString() };
}

/** Runs these checks of a plan as written. A paste must be judged as the runner's copy is. */
export async function outcomesOf(lab, plan, ids) {
  const outcomes = [];
  for (const id of ids) {
    const step = plan.steps.find((one) => one.id === id);
    const { ok, output } = await lab.runStep(step);
    const { outcome } = judged(plan, step, output, { exitCode: ok ? 0 : 1 }).result;
    expect(judged(plan, step, output).result.outcome, `${id}: ${output}`).toBe(outcome);
    outcomes.push(outcome);
  }
  return outcomes;
}

export function membersIn({ etcd }) {
  return etcd.members.map(({ id, host, health, started }) => ({ id, host, health, started }));
}

/** The members as read from etcdctl's JSON, its tables and its plain text. */
export function membersInEachFormat(lab, host) {
  const questions = ['member list', 'endpoint health --cluster', 'endpoint status --cluster'];
  const inFormat = async (format) => {
    const asked = questions.map((words) => lab.etcd.ask(host, ...words.split(' '), '-w', format));
    return membersIn(checkWith((await Promise.all(asked)).map(({ output }) => output)));
  };
  return Promise.all(['json', 'table', 'simple'].map(inFormat));
}
