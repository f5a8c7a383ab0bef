// The real runner and real Ansible, against real etcd and kube-apiserver.
// The playbooks are the stand-ins of lab/playbooks, not Kubespray.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadInventorySource } from '@/lib/cli/read-files';
import { inventoryChecksum } from '@/lib/core/inventory';
import { withBuiltCli } from '@/test/runner/build';
import { journalPath, reportsOf, timesStarted } from '@/test/runner/files';
import { openRunnerLab, withDashboard } from './support/runner-lab';

const built = withBuiltCli();
const team = withDashboard();

const replace = (host) => ({ key: 'a', type: 'replace', host, with: 'cp4', address: '192.0.2.14' });

async function succeeds(runner) {
  const { status, output } = await runner.ended;
  expect(status, output).toBe(0);
  return output;
}

async function stops(runner, message) {
  const { status, output } = await runner.ended;
  expect(output).toMatch(message);
  expect(status).toBe(1);
}

/** The controller's files and the dashboard's both end as the plan said, with no step unproven. */
async function expectClosed(lab, { change, plan }) {
  const { run } = await team.author.ok('GET', `${change}/run`);
  expect(run.progress.status).toBe('closed');
  const checks = run.progress.steps.filter(({ step }) => step.kind === 'check');
  expect(checks.filter(({ state }) => state !== 'passed')).toEqual([]);
  expect((await team.author.ok('GET', change)).status).toBe('done');
  const stored = await team.author.ok('GET', `/clusters/${lab.cluster.id}/revisions/2`);
  expect(stored.checksum).toBe(plan.inventory.finalChecksum);
  expect(inventoryChecksum(loadInventorySource(lab.hostsFile))).toBe(stored.checksum);
}

async function uploadJournal(lab, { change }) {
  const text = readFileSync(journalPath(lab.hostsFile), 'utf8');
  const receipt = await team.author.ok('POST', `${change}/run/journal`, { text });
  expect(receipt).toMatchObject({ status: 'closed', stillOpen: [] });
}

/** Kills the runner and its Ansible when a playbook has had `request` done. */
async function killAt(lab, runner, request) {
  lab.hooks.set(request, runner.kill);
  const { status, output } = await runner.ended;
  expect(status, output).toBe('SIGKILL');
}

/** The same, when a check or command with this text has begun on its host. */
async function killIn(lab, runner, text) {
  writeFileSync(lab.at('stall'), text);
  await killAt(lab, runner, 'any.stall');
  rmSync(lab.at('stall'));
}

async function whileChanged(path, change, act) {
  const original = readFileSync(path);
  writeFileSync(path, change(Buffer.from(original)));
  await act();
  writeFileSync(path, original);
}

test('a worker is added from the dashboard, after each wrong start is refused', async (context) => {
  const lab = await openRunnerLab(context, team, { etcdHost: 'cp1' });
  const operations = [{ key: 'a', type: 'add', host: 'w2', address: '198.51.100.2' }];
  const approved = await lab.approve({ operations });
  const run = () => lab.start([...built.quorate, 'run', approved.url]);

  await whileChanged(
    lab.hostsFile,
    (text) => `${text}# a comment\n`,
    () => stops(run(), /not the one planned against: hosts.ini differs/),
  );
  await whileChanged(
    lab.at('kubespray/galaxy.yml'),
    () => 'version: 2.31.0\n',
    () => stops(run(), /for Kubespray v2.32.0, but .* says v2.31.0/),
  );
  expect((await team.author.ok('GET', `${approved.change}/run`)).run).toBeNull();

  await killAt(lab, run(), 'w2.install-kubelet');
  expect((await lab.truth()).nodes).not.toContain('w2');
  await succeeds(run());

  expect((await lab.truth()).nodes).toEqual(['cp1', 'cp2', 'cp3', 'w1', 'w2']);
  await expectClosed(lab, approved);
  const { chunks } = await team.author.ok('GET', `${approved.change}/run/log`);
  expect(chunks.map(({ text }) => text).join('')).toContain('TASK [Register the Node');
});

test('a healthy member is replaced from a bundle, with the runner killed in each kind of step', async (context) => {
  const lab = await openRunnerLab(context, team, { etcdHost: 'cp1' });
  const approved = await lab.approve({ operations: [replace('cp3')] });
  await lab.crossTheGap(approved.change);
  const argv = ['bundle/quorate.mjs', 'run', 'bundle.tar.gz', '--public-key', 'site.pem'];
  const run = (answer) => lab.start([process.execPath, ...argv], answer);
  const started = (id) => timesStarted(lab.hostsFile, id);

  await whileChanged(
    lab.at('bundle.tar.gz'),
    (bytes) => bytes.fill(bytes[5000] ^ 1, 5000, 5001),
    () => stops(run(), /the bundle is not as it was made/),
  );
  await killIn(lab, run(), 'alarm list');
  await killIn(lab, run(), 'snapshot save');

  const atManualStep = run(() => new Promise(() => {}));
  await atManualStep.until(({ questions }) => questions.length > 0);
  await atManualStep.kill();

  // The runner blocks on this pipe when it begins to write the new hosts file.
  const draft = lab.at('inventory/.hosts.ini.quorate-new');
  execFileSync('mkfifo', [draft]);
  const inEdit = run();
  await inEdit.until(() => started('list:cp4') > 0);
  await inEdit.kill();
  rmSync(draft);

  await killAt(lab, run(), 'cp4.start-etcd');
  expect((await lab.truth()).members).toEqual(['cp1', 'cp2', 'cp3', 'cp4']);
  await killAt(lab, run(), 'cp3.wipe');
  expect(await succeeds(run())).toContain('The runner takes it as done');

  const repeated = ['alarms', 'snapshot', 'snapshot-off-host', 'list:cp4', 'etcd:cp4'];
  for (const { id } of approved.plan.steps)
    expect([id, started(id)]).toEqual([id, repeated.includes(id) ? 2 : 1]);
  expect(await lab.truth()).toEqual({
    members: ['cp1', 'cp2', 'cp4'],
    nodes: ['cp1', 'cp2', 'cp4', 'w1'],
  });
  await uploadJournal(lab, approved);
  await expectClosed(lab, approved);
});

test('a dead member is replaced, and a removal that exits 0 but leaves it is caught', async (context) => {
  const lab = await openRunnerLab(context, team, { etcdHost: 'cp2' });
  await lab.powerOff('cp1');
  const approved = await lab.approve({ operations: [replace('cp1')], unreachable: ['cp1'] });
  const run = (...more) => lab.start([...built.quorate, 'run', approved.url, ...more]);

  writeFileSync(lab.at('member-is-not-found'), '');
  await stops(
    run(),
    /failed: Check that etcd has 2 members\n.*192.0.2.11.*expected no such member/,
  );
  const removal = reportsOf(lab.hostsFile).findLast(({ step }) => step === 'remove:cp1');
  expect(removal).toMatchObject({ type: 'step-finished', exitCode: 0 });
  expect((await lab.truth()).members).toEqual(['cp1', 'cp2', 'cp3']);

  rmSync(lab.at('member-is-not-found'));
  expect(await succeeds(run('--retry'))).toContain('members are as they were before the step');
  expect(await lab.truth()).toEqual({
    members: ['cp2', 'cp3', 'cp4'],
    nodes: ['cp2', 'cp3', 'cp4', 'w1'],
  });
  await expectClosed(lab, approved);
});

test('run.sh replaces a member with no Node and no server, and does not remove it twice', async (context) => {
  const lab = await openRunnerLab(context, team, { etcdHost: 'cp1' });
  const approved = await lab.approve({ operations: [replace('cp3')] });
  await lab.crossTheGap(approved.change);
  const run = () => lab.start(['sh', 'bundle/run.sh', '--public-key', 'site.pem']);

  await killAt(lab, run(), 'cp3.wipe');
  expect(await succeeds(run())).toContain('The Node is gone');

  expect(timesStarted(lab.hostsFile, 'remove:cp3')).toBe(1);
  expect((await lab.truth()).members).toEqual(['cp1', 'cp2', 'cp4']);
  await uploadJournal(lab, approved);
  await expectClosed(lab, approved);
});
