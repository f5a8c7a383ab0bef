// The runner and `quorate push` against the real API, with stand-ins for Ansible and kubectl.
import { expect, test } from 'vitest';
import { health, memberList } from '@/test/evidence';
import { withBuiltCli } from '@/test/runner/build';
import { fakeCluster, openController } from '@/test/runner/controller';
import { listen } from '@/test/runner/dashboard';
import { reportsOf, until } from '@/test/runner/files';
import { newCluster, newDraft, uploadOf } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const built = withBuiltCli();
const team = withTeam();
const ADD_W4 = { operations: [{ key: 'a', type: 'add', host: 'w4', address: '198.51.100.4' }] };
const HOLD_IN_SCALE = `case $* in *scale.yml*)
  : >"$FAKE/waiting"; echo 'TASK [join]'; while [ -e "$FAKE/waiting" ]; do sleep 0.05; done ;;
esac`;

async function setUp(context, scopes, files = fakeCluster()) {
  const server = await listen(context, { host: '127.0.0.1', port: 0 });
  const cluster = await newCluster(team.author, uploadOf(files));
  const { token } = await team.author.withToken(scopes);
  const controller = (answer?) => {
    const one = openController(context, files);
    const quorate = (...args) =>
      one.start([...built.quorate, ...args], { answer, env: { QUORATE_TOKEN: token } });
    const run = (change, ...args) => quorate('run', server.origin + change, ...one.places, ...args);
    return { ...one, quorate, run };
  };
  return { server, cluster, controller };
}

async function expectEnd(runner, status, words) {
  const ended = await runner.ended;
  expect(ended.output).toContain(words);
  expect(ended.status).toBe(status);
}

async function untilInScale(site, runner) {
  await runner.until(({ output }) => output.includes('TASK [join]'));
  return () => site.remove('fake/waiting');
}

test('an unapproved plan is refused, and a dry run starts nothing', async (context) => {
  const { cluster, controller } = await setUp(context, ['run']);
  const site = controller();
  const waiting = await team.submitted(ADD_W4, cluster);
  await expectEnd(site.run(waiting.change), 1, 'Refused. Nothing was changed.');

  const { change } = await team.approved(ADD_W4, cluster);
  await expectEnd(site.run(change, '--dry-run'), 0, 'scale.yml --limit=w4');
  expect((await team.author.ok('GET', change)).status).toBe('approved');
  expect(site.playbooks()).toEqual([]);
});

test.for(['isDown', 'losesReplies'])(
  'when the server %s, the step ends, no other begins, and each report arrives once',
  async (fault, context) => {
    const { server, cluster, controller } = await setUp(context, ['run']);
    const { change } = await team.approved(ADD_W4, cluster);
    const site = controller();
    site.write({ 'fake/playbook.sh': HOLD_IN_SCALE });
    const first = site.run(change, '--server-wait', '0');
    const release = await untilInScale(site, first);
    server.state[fault] = true;
    release();
    await expectEnd(first, 1, 'The same command resumes the run');
    const steps = reportsOf(site.hostsFile).filter(({ type }) => type !== 'log');
    expect(steps.at(-1)).toMatchObject({ type: 'step-finished', step: 'join:w4' });

    server.state[fault] = false;
    await expectEnd(site.run(change), 0, 'The change is closed.');
    expect(site.playbooks()).toHaveLength(2);
    const { run } = await team.author.ok('GET', `${change}/run`);
    const finished = run.events.filter(({ event }) => event.type === 'step-finished');
    expect(finished.filter(({ event }) => event.step === 'join:w4')).toHaveLength(1);
    expect(run.outcome).toBe('1 joined');
  },
);

test('a runner on another controller cannot take a run that is held', async (context) => {
  const { cluster, controller } = await setUp(context, ['run']);
  const { change } = await team.approved(ADD_W4, cluster);
  const [site, other] = [controller(), controller()];
  site.write({ 'fake/playbook.sh': HOLD_IN_SCALE });
  const first = site.run(change);
  const release = await untilInScale(site, first);
  await until(async () => (await team.author.ok('GET', `${change}/run/log`)).chunks.length > 1);

  other.write({ 'prod/hosts.ini': site.read('prod/hosts.ini') });
  await expectEnd(other.run(change, '--take-over'), 1, 'holds this run');
  expect(other.playbooks()).toEqual([]);
  release();
  await expectEnd(first, 0, 'The change is closed.');
});

test('push stores an inventory only where it differs, and adds evidence', async (context) => {
  const { server, cluster, controller } = await setUp(context, ['inventory', 'evidence']);
  const site = controller();
  const push = (...args) =>
    site.quorate('push', ...args, '--server', server.origin, '--cluster', cluster.name);

  await expectEnd(push('inventory', 'prod/hosts.ini'), 0, 'stays at revision 1');
  site.write({ 'prod/hosts.ini': `${site.read('prod/hosts.ini')}# reviewed\n` });
  await expectEnd(push('inventory', 'prod/hosts.ini'), 0, 'now at revision 2');

  site.write({
    members: memberList(),
    health: health(undefined, { down: ['cp3'] }),
    notes: 'hello',
  });
  await expectEnd(push('evidence', 'members', 'health'), 0, '2 of 3 healthy');
  await expectEnd(push('evidence', 'notes'), 2, 'notes');
});

const IN_WAVES = {
  operations: [{ key: 'm', type: 'maintain', hosts: 'w1,w2', manual: 'Swap the disk' }],
  waves: { after: { run: 'echo after >>"$FAKE/hooks"' } },
};

test('the runner stops between waves, or runs the team’s `after` and abandons', async (context) => {
  const { cluster, controller } = await setUp(context, ['run']);
  let answer = 'done';
  const site = controller(() => answer);
  const endingOf = async (change) => (await team.author.ok('GET', `${change}/run`)).run.outcome;

  const first = (await team.approved(IN_WAVES, cluster)).change;
  await expectEnd(site.run(first, '--stop-after-wave', '1'), 0, 'The cluster is free.');
  expect([await endingOf(first), site.read('fake/hooks')]).toEqual([
    '1 of 2 waves done',
    'after\n',
  ]);

  const second = (await team.approved(IN_WAVES, cluster)).change;
  answer = 'stop';
  await expectEnd(site.run(second), 1, 'Stopped.');
  await expectEnd(site.run(second, '--abandon', '--reason', 'No disk.'), 0, 'is abandoned');
  expect([await endingOf(second), site.read('fake/hooks')]).toEqual([
    '0 of 2 waves done',
    'after\nafter\n',
  ]);
});

test('a standing acknowledgement counts in a draft and on the command line, for the same files', async (context) => {
  const vault = { 'group_vars/kube_node/vault.yml': '$ANSIBLE_VAULT;1.1;AES256\n3031\n' };
  const { server, cluster, controller } = await setUp(context, ['read'], {
    ...fakeCluster(),
    ...vault,
  });
  const site = controller();
  const url = `${server.origin}/clusters/${cluster.id}`;
  const options = ['--kubespray', 'v2.30.0', '--fail-on', 'acknowledge', '--acknowledged', url];
  const check = () => site.quorate('check', 'prod/hosts.ini', ...options);
  await expectEnd(check(), 1, 'ACKNOWLEDGE unknown-variable');

  await team.approved(ADD_W4, cluster);
  await expectEnd(check(), 0, 'acknowledged by Test reviewer');
  const draft = await newDraft(team.author, cluster, ADD_W4);
  expect((await team.author.ok('GET', `${draft}/draft/check`)).standing).toHaveLength(1);
  site.write({ 'prod/group_vars/kube_node/vault.yml': '$ANSIBLE_VAULT;1.1;AES256\n3032\n' });
  await expectEnd(check(), 1, 'do not count');
});
