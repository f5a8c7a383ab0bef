// A change with no SSH, from its approval to its close, with the journals that node.sh writes.
import { expect, test } from 'vitest';
import { consoleCluster, MADE_BY_KUBESPRAY, siteOf, TOKEN } from '@/test/console/machines';
import { passingOutput, passUntil } from '@/test/run-output';
import { withBuiltCli } from '@/test/runner/build';
import { openController } from '@/test/runner/controller';
import { reportsOf } from '@/test/runner/files';
import { agree } from '@/test/runner/process';
import { newCluster, start, uploadOf } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const built = withBuiltCli();
const team = withTeam();
const ADD_W4 = { operations: [{ key: 'a', type: 'add', host: 'w4', address: '198.51.100.4' }] };
const MIRROR = `sha256:${'a'.repeat(64)}`;

async function joinedFromTheBundle() {
  const cluster = await newCluster(team.author, uploadOf(consoleCluster()));
  const { change, plan } = await team.approved(ADD_W4, cluster);
  const { bytes } = await team.author.call('GET', `${change}/bundle?mirror=${MIRROR}`);
  const machine = siteOf(undefined, bytes);
  const w1 = machine('w1', MADE_BY_KUBESPRAY);
  w1.run('copy w1');
  const w4 = machine('w4', { 'root/w1.copy': w1.read('root/w1.copy') });
  w4.run('join w4 --like w1', TOKEN);
  expect(JSON.parse(w4.read('../../bundle.json'))).toMatchObject({ mirror: MIRROR, approval: {} });
  const journals = { w1: w1.read('root/w1.journal.jsonl'), w4: w4.read('root/w4.journal.jsonl') };
  return { change, plan, bytes, journals };
}

test('a guided run takes the node’s journal for its step', async () => {
  const { change, plan, journals } = await joinedFromTheBundle();
  await start(team.author, change, plan);
  await passUntil(team.author, change, 'console-join:w4');
  await team.author.ok('POST', `${change}/run/journal`, { text: journals.w4 });
  const { progress } = await passUntil(team.author, change);
  expect(progress.steps.find(({ step }) => step.id === 'console-join:w4')).toMatchObject({
    attempts: 1,
    verdict: { state: 'done' },
  });
  await team.author.ok('POST', `${change}/run/close`, {});
  expect((await team.author.ok('GET', change)).status).toBe('done');
});

test('the runner needs no Ansible, and judges what is pasted or brought', async (context) => {
  const { change, plan, bytes, journals } = await joinedFromTheBundle();
  const site = openController(context, consoleCluster());
  site.write({ 'b.tar.gz': bytes, ...journals, 'kubespray/galaxy.yml': '', 'fake/version': '' });
  const files = ['w4', 'w1', 'w4'];
  const answer = (question) => {
    const { step: id } = reportsOf(site.hostsFile).findLast(({ type }) => type === 'step-started');
    const step = plan.steps.find((one) => one.id === id);
    if (question.includes('Paste all')) return `${passingOutput(step, '1.34.3')}.`;
    if (question.includes('file:')) return files.shift();
    if (!question.includes('How is')) return agree(question);
    return { 'console-token': 'done' }[step.task] ?? (step.kind === 'check' ? 'paste' : 'file');
  };
  const argv = [
    'run',
    'b.tar.gz',
    '--allow-unapproved',
    '--kubespray-dir',
    '.',
    '--inventory',
    'prod/hosts.ini',
  ];
  const { status, output } = await site.start([...built.quorate, ...argv], { answer }).ended;
  expect(status, output).toBe(0);
  expect(output).toContain('w4: this journal does not hold the end of this step');
  const text = site.read(/Journal: .*(prod\/.*)/.exec(output)[1]);
  expect(text).toContain('w4 has joined');
  expect(await team.author.ok('POST', `${change}/run/journal`, { text })).toMatchObject({
    status: 'closed',
  });
});
