// The corpus goes through the server's path, `quorate judge`, the runner and run.sh.
import { chmodSync, rmSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeEdits, RunFold, toEvent } from '@/lib/core/carry';
import { runReportSchema } from '@/lib/core/model';
import { sealPlan, writePlan } from '@/lib/core/plan';
import { corpus } from '@/test/judged-outputs';
import { clusterFiles, requestFor } from '@/test/plans';
import { report } from '@/test/run-output';
import { withBuiltCli } from '@/test/runner/build';
import { openController } from '@/test/runner/controller';
import { reportsOf } from '@/test/runner/files';

const built = withBuiltCli();
const subjects = corpus();
const PRINT = 'cat "$FAKE/output"; exit "$(cat "$FAKE/status")"';
const isGreen = (state) => state === 'passed' || state === 'done';

const onServer = (plan, finish) =>
  toEvent(plan, new RunFold(plan).progress, runReportSchema.parse(finish)).verdict.state;

/** A controller with a bundle of this step alone, whose command prints what it is told to. */
function siteFor(context, { change, plan: whole, step }) {
  const { digest, pointOfNoReturn, ...rest } = whole;
  const inventory = { ...whole.inventory, finalChecksum: whole.inventory.checksum };
  const plan = sealPlan({
    ...rest,
    pointOfNoReturn: null,
    inventory,
    steps: [{ ...step, hold: undefined }],
  });
  const site = openController(context, clusterFiles());
  site.receive({
    plan,
    planText: writePlan(plan),
    edits: describeEdits(requestFor(change).inventory.source, []),
    includeSecrets: false,
    runbook: { mark: 'DRAFT' },
    runner: new Uint8Array(),
  });
  site.write({ 'shell/bash': `#!/bin/sh\n${PRINT}\n`, 'fake/playbook.sh': PRINT });
  chmodSync(site.at('shell/bash'), 0o755);
  const PATH = [site.at('shell'), resolve('test/runner/bin'), process.env.PATH].join(delimiter);

  async function carry(program, { output, exitCode }) {
    site.write({ 'fake/output': output, 'fake/status': String(exitCode) });
    rmSync(site.at('prod/.quorate'), { recursive: true, force: true });
    const argv = [...program, ...site.places, '--check-wait', '0', '--allow-unapproved'];
    const ended = await site.start(argv, { env: { PATH }, answer: () => undefined }).ended;
    const finish = reportsOf(site.hostsFile).find(({ type }) => type === 'step-finished');
    expect(finish, ended.output).toBeDefined();
    return { ...ended, finish, state: onServer(plan, finish) };
  }
  return {
    runner: (one) => carry([...built.quorate, 'run', 'bundle'], one),
    shell: (one) => carry(['sh', 'bundle/run.sh'], one),
    async judge({ output, exitCode }) {
      site.write({ 'output.txt': output });
      const status = exitCode === undefined ? [] : ['--exit-status', String(exitCode)];
      const argv = ['judge', 'bundle/plan.json', '1', 'output.txt', '--json', ...status];
      return JSON.parse((await site.start([...built.quorate, ...argv]).ended).output).state;
    },
  };
}

describe.each(subjects)('$name', (subject) => {
  test('every judge agrees, and run.sh is never laxer', async (context) => {
    const site = siteFor(context, subject);
    for (const one of subject.cases) {
      const { name, output, exitCode, state } = one;
      const finish = report('step-finished', { step: subject.step.id, output, exitCode });
      expect.soft(onServer(subject.plan, finish), `server: ${name}`).toBe(state);
      expect.soft(await site.judge(one), `quorate judge: ${name}`).toBe(state);
      if (exitCode === undefined) continue;

      const runner = await site.runner(one);
      expect
        .soft([runner.state, runner.status], `runner: ${name}`)
        .toEqual([state, isGreen(state) ? 0 : 1]);
      const shell = await site.shell(one);
      expect.soft(shell.status, `run.sh: ${name}\n${shell.output}`).toBe(isGreen(state) ? 0 : 1);
      expect
        .soft(isGreen(state) ? [state] : [state, 'failed'], `run.sh’s journal: ${name}`)
        .toContain(shell.state);
    }
  });
});

const subjectOf = (name) => subjects.find((one) => one.name === name);

test('a check whose output is too long to keep does not pass', async (context) => {
  const subject = subjectOf('configmaps:post-check');
  const filler = `${'filler '.repeat(1_000)}\n`.repeat(600);
  const one = {
    output: `https://192.0.2.11:2379\n${filler}${subject.cases[0].output}`,
    exitCode: 0,
  };
  const site = siteFor(context, subject);
  expect(await site.runner(one)).toMatchObject({
    status: 1,
    state: 'unclear',
    finish: { cut: true },
  });
  expect(await site.shell(one)).toMatchObject({
    status: 1,
    state: 'failed',
    finish: { cut: true },
  });
});

test('no journal holds a token or a certificate key of kubeadm’s', async (context) => {
  const [token, key] = ['abcdef.0123456789abcdef', '5e'.repeat(32)];
  const output = [
    `kubeadm join 192.0.2.11:6443 --token ${token} --certificate-key ${key}`,
    `${token}   23h   authentication,signing`,
    '[upload-certs] Using certificate key:',
    key,
    `certificateKey: "${key}"`,
  ].join('\n');
  const site = siteFor(context, subjectOf('cat /etc/hosts'));
  for (const carry of [site.runner, site.shell]) {
    const { finish } = await carry({ output, exitCode: 0 });
    expect(finish.output).toContain('kubeadm join 192.0.2.11:6443 --token ********');
    expect(JSON.stringify(finish)).not.toMatch(/0123456789abcdef|5e5e5e/);
  }
});
