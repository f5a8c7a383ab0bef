// Both programs in a bundle must keep the same promises, so each test runs on both.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { closeGate, RunFold, toEvent } from '@/lib/core/carry';
import { inventoryChecksum } from '@/lib/core/inventory';
import { add, connection, hosts, playbook, remove, replace } from '@/test/plans';
import { withBuiltCli } from '@/test/runner/build';
import { bundleRequest, fakeCluster, openController } from '@/test/runner/controller';
import { journalPath, reportsOf, timesStarted, until } from '@/test/runner/files';
import { agree } from '@/test/runner/process';
import { newSigner } from '@/test/runner/signing';
import { loadInventorySource } from '../read-files';

const built = withBuiltCli();
const WAIT_FOR_RELEASE = ': >"$FAKE/waiting"; while [ -e "$FAKE/waiting" ]; do sleep 0.05; done';

describe.each(['quorate run', 'run.sh'])('%s', (name) => {
  function setUp(context, change, { files, approval, ...more } = {}) {
    const controller = openController(context, files);
    const { pem, signed } = newSigner(approval);
    const request = { ...bundleRequest(change, files), signed, ...more };
    controller.receive(request);
    controller.write({ 'site.pem': pem });
    const program =
      name === 'run.sh' ? ['sh', 'bundle/run.sh'] : [...built.quorate, 'run', 'bundle'];
    const start = (args = [], { env, ...options } = {}) =>
      controller.start([...program, ...controller.places, '--check-wait', '0', ...args], {
        ...options,
        env: { QUORATE_PUBLIC_KEY: request.signed ? 'site.pem' : '', ...env },
      });
    const { plan } = request;
    return {
      ...controller,
      plan,
      start,
      async ends(status, args, options) {
        const ended = await start(args, options).ended;
        expect(ended.status, ended.output).toBe(status);
        return ended.output;
      },
      /** The dashboard's own judges must find the journal complete. */
      expectDone() {
        const fold = new RunFold(plan);
        for (const report of reportsOf(controller.hostsFile))
          fold.apply(toEvent(plan, fold.progress, report));
        expect(closeGate(fold.progress)).toEqual([]);
        const source = loadInventorySource(controller.hostsFile);
        expect(inventoryChecksum(source)).toBe(plan.inventory.finalChecksum);
      },
    };
  }

  test.for([
    ['', '100'],
    ['7', '7'],
  ])('with a shutdown poll count of "%s", Ansible gets %s', async ([given, wanted], context) => {
    const site = setUp(context, [add('w4')]);
    site.write({ 'fake/playbook.sh': 'echo "$ANSIBLE_WORKER_SHUTDOWN_POLL_COUNT" >"$FAKE/count"' });
    await site.ends(0, [], { env: { ANSIBLE_WORKER_SHUTDOWN_POLL_COUNT: given } });
    expect(site.read('fake/count').trim()).toBe(wanted);
  });

  test('runs the plan on the inventory that it is given, keeping a backup, links and modes', async (context) => {
    const site = setUp(context, [add('w4')]);
    const before = site.read('prod/hosts.ini');
    renameSync(site.hostsFile, site.at('real.ini'));
    symlinkSync('../real.ini', site.hostsFile);
    chmodSync(site.at('real.ini'), 0o640);
    await site.ends(0, ['--user', 'ops']);

    site.expectDone();
    const flag = name === 'run.sh' ? '' : ' --user=ops';
    expect(site.playbooks()).toEqual([
      `-i ${site.hostsFile} -b playbooks/facts.yml${flag}`,
      `-i ${site.hostsFile} -b scale.yml --limit=w4${flag}`,
    ]);
    for (const call of site.read('fake/ad-hoc').trim().split('\n')) {
      expect(call).toContain(`-i ${site.hostsFile} `);
      expect(call).toContain('user=ops');
    }
    expect(lstatSync(site.hostsFile).isSymbolicLink()).toBe(true);
    expect(statSync(site.hostsFile).mode & 0o777).toBe(0o640);
    const run = dirname(journalPath(site.hostsFile)).slice(site.at('').length);
    expect(site.read(join(run, 'backups/before-step-6/hosts.ini'))).toBe(before);

    await site.ends(0);
    expect(site.playbooks()).toHaveLength(2);
  });

  test('a dry run prints the commands, and writes and runs nothing', async (context) => {
    const site = setUp(context, [add('w4')]);
    expect(await site.ends(0, ['--dry-run'])).toContain('-b scale.yml --limit=w4');
    expect(existsSync(site.at('prod/.quorate'))).toBe(false);
    expect(site.playbooks()).toEqual([]);
    site.write({ 'prod/host_vars/w1.yml': 'ip: 198.51.100.9\n' });
    expect(await site.ends(1, ['--dry-run'])).toContain('planned against');
  });

  test('lists every unmet gate', async (context) => {
    const window = { start: '2020-01-01T00:00:00Z', end: '2020-01-01T04:00:00Z', timeZone: 'UTC' };
    const site = setUp(context, { operations: [add('w4')], window }, { signed: undefined });
    site.write({ 'kubespray/galaxy.yml': 'version: 2.30.01\n', 'fake/version': '2.18.0' });
    const output = await site.ends(1, [], { env: { ANSIBLE_SKIP_TAGS: 'etcd' } });
    for (const gate of [
      'unapproved draft',
      'The window',
      'v2.30.01',
      'Ansible does not suit',
      'SKIP_TAGS',
    ])
      expect(output).toContain(gate);

    site.write({ 'kubespray/galaxy.yml': 'version: 2.30.0\n', 'fake/version': '2.17.3' });
    await site.ends(0, ['--allow-unapproved', '--outside-window', 'A "late" start']);
    expect(reportsOf(site.hostsFile).map(({ text }) => text)).toContain(
      'Allowed to start outside the window: A "late" start',
    );
  });

  test('needs the site’s key, an unchanged bundle and an unchanged checkout', async (context) => {
    const site = setUp(context, [add('w4')]);
    expect(await site.ends(1, [], { env: { QUORATE_PUBLIC_KEY: '' } })).toContain('proves nothing');
    site.write({ 'other.pem': newSigner().pem, 'kubespray/cluster.yml': '[]' });
    expect(await site.ends(1, ['--public-key', 'other.pem'])).toMatch(/signed by|signature/);

    const git = 'git -c user.name=Test -c user.email=test@example.com';
    const script = `git init -q && git add . && ${git} commit -qm Release && git tag v2.30.0`;
    execFileSync('sh', ['-c', script], { cwd: site.at('kubespray') });
    await site.ends(0, ['--dry-run']);
    site.write({ 'kubespray/cluster.yml': '[{}]' });
    expect(await site.ends(1)).toContain('--allow-modified-kubespray');

    site.write({ 'bundle/plan.json': site.read('bundle/plan.json').replace('=w4', '=w5') });
    expect(await site.ends(1, ['--allow-modified-kubespray'])).toContain('plan.json');
    expect(site.playbooks()).toEqual([]);
  });

  test('refuses options that would alter the plan', async (context) => {
    const site = setUp(context, [add('w4')]);
    for (const option of ['--limit=w1', '--tags=etcd', '--extra-vars=a=b'])
      await site.ends(2, [option]);
  });

  test('stops at a playbook that ran on no host, and at a host that is not reached', async (context) => {
    const site = setUp(context, [add('w4')]);
    site.write({ 'fake/unreachable': '' });
    expect(await site.ends(1)).toMatch(/Step 4 (failed|proved nothing)/);
    site.remove('fake/unreachable');
    site.write({ 'fake/playbook.sh': "echo 'PLAY RECAP ***'; exit 0" });
    expect(await site.ends(1)).toMatch(/Step 8 (failed|proved nothing)/);

    site.remove('fake/playbook.sh');
    site.write({ 'prod/group_vars/kube_node.yml': 'kube_version: 1.33.7\n' });
    expect(await site.ends(1)).toContain('The inventory in');
    site.remove('prod/group_vars/kube_node.yml');
    await site.ends(0);
    site.expectDone();
  });

  test('an override names the failed step, and never closes a post-check', async (context) => {
    const site = setUp(context, [add('w4')]);
    site.write({ 'fake/playbook.sh': 'sed -i /^w2/d "$FAKE/nodes"' });
    expect(await site.ends(1)).toContain('Step 11 failed');
    expect(await site.ends(1, ['--override', '5', '--reason', 'Known'])).toContain(
      'not stopped at step 5',
    );
    expect(await site.ends(1, ['--override', '11', '--reason', 'Known'])).toContain('stays open');
    site.write({ 'fake/nodes': `${site.read('fake/nodes')}w2\n` });
    await site.ends(0);
    site.expectDone();
  });

  test('waits for a person at a hold point, and records the second person', async (context) => {
    const approval = { secondPersonAtPointOfNoReturn: true };
    const site = setUp(context, [remove('w3')], { approval });
    await site.ends(1, [], { answer: () => undefined });
    const answers = ['y', 'stop'];
    await site.ends(1, [], { answer: () => answers.shift() });
    expect(site.playbooks()).toEqual([]);

    await site.ends(0, [], { answer: (question) => agree(question) ?? 'The verifier' });
    site.expectDone();
    expect(reportsOf(site.hostsFile).find(({ type }) => type === 'go').by).toBe('The verifier');
  });

  test('no second runner starts while the first, or its orphaned playbook, is at work', async (context) => {
    const site = setUp(context, [remove('w3')]);
    site.write({ 'fake/playbook.sh': `trap '' PIPE; ${WAIT_FOR_RELEASE}` });
    const first = site.start();
    await first.until(() => existsSync(site.at('fake/waiting')));
    expect(await site.ends(1)).toContain(`Process ${first.child.pid}`);
    first.child.kill('SIGKILL');
    expect(await site.ends(1)).toContain('left running');

    site.remove('fake/waiting');
    await until(async () => (await site.start(['--dry-run']).ended).status === 0);
    const journal = journalPath(site.hostsFile).slice(site.at('').length);
    site.write({ [journal]: `${site.read(journal)}{"id":"sh-torn` });
    expect(await site.ends(0)).toContain('The Node is gone');
    expect(site.playbooks()).toHaveLength(1);
    site.expectDone();
  });

  test('after Ctrl-C it looks, and repeats a removal that did not happen', async (context) => {
    const site = setUp(context, [remove('w3')]);
    site.write({ 'fake/playbook.sh': WAIT_FOR_RELEASE });
    const first = site.start();
    await first.until(() => existsSync(site.at('fake/waiting')));
    process.kill(-first.child.pid, 'SIGINT');
    expect(await first.ended).toMatchObject({
      status: 1,
      output: expect.stringContaining('Interrupted'),
    });

    site.remove('fake/playbook.sh');
    expect(await site.ends(0)).toContain('The Node is still listed');
    expect(timesStarted(site.hostsFile, 'remove:w3')).toBe(2);
    site.expectDone();
  });

  test('an author’s command arrives untouched, and is never repeated unasked', async (context) => {
    const text = `{{ ansible_host }} {% raw %} it's "\\n" END`;
    const run = `cat >>"$FAKE/arrived" <<'EOT'\n${text}\nEOT\ntest -e "$FAKE/fixed"\ntrue`;
    const site = setUp(context, {
      steps: [
        { run, on: 'cp1' },
        playbook('remove-node.yml -e node=w3'),
        hosts({ workers: ['w1', 'w2'] }),
      ],
    });
    expect(await site.ends(1)).toContain('Step 1 failed');
    expect(site.read('fake/arrived')).toBe(`${text}\n`);
    expect(site.read('fake/ad-hoc')).not.toContain('{{');

    site.write({ 'fake/fixed': '' });
    const { questions } = await site.start([], { answer: (asked) => agree(asked) ?? 'repeat' })
      .ended;
    expect(questions[0]).toContain('repeat, done or stop');
    expect(questions.at(-1)).toContain('whether to wipe');
    expect(site.playbooks()[0]).toContain('-e {"skip_confirmation":true}');
  });

  test('a command that times out in a pipe has failed', async (context) => {
    const site = setUp(context, { steps: [{ run: 'timeout 0.1 sleep 5 | cat', on: 'cp1' }] });
    const { output } = await site.start([], { answer: () => undefined }).ended;
    expect(reportsOf(site.hostsFile).at(-1), output).toMatchObject({ exitCode: 124 });
  });

  test('never runs a command that names another inventory', async (context) => {
    const run = 'ansible-playbook -i /srv/other/hosts.ini -b playbooks/facts.yml';
    const site = setUp(context, { steps: [{ run }] });
    expect(await site.ends(1, [], { answer: () => undefined })).toContain('another inventory');
    expect(site.playbooks()).toEqual([]);
  });

  test('looks before it repeats an author’s removal that failed', async (context) => {
    const site = setUp(context, {
      steps: [
        playbook('remove-node.yml -e node=w3'),
        { run: 'kubectl get nodes', on: 'cp1' },
        hosts({ workers: ['w1', 'w2'] }),
      ],
    });
    site.write({ 'fake/playbook.sh': 'sed -i /^w3/d "$FAKE/nodes"; exit 2' });
    expect(await site.ends(1)).toContain('Step 1 failed');
    const answer = (asked) => (asked.includes('repeat, done') ? 'done' : undefined);
    expect(await site.ends(0, [], { answer })).toContain('The Node is gone');
    expect(site.playbooks()).toHaveLength(1);
  });

  test('moves a secret that the controller has, without the bundle holding it', async (context) => {
    const hostVars = { w3: { ansible_password: 'old-s3cret' } };
    const files = fakeCluster({ hostVars });
    files['hosts.ini'] = files['hosts.ini'].replaceAll('\n', '\r\n');
    const site = setUp(context, [replace('w3', 'w3')], { files });
    expect(site.read('bundle/edits.json') + site.read('bundle/run.sh')).not.toContain('s3cret');
    site.write({ 'fake/playbook.sh': 'echo "logged in with old-s3cret"' });
    await site.ends(0);
    site.expectDone();
    expect(site.read('prod/hosts.ini')).toContain('old-s3cret');
    expect(JSON.stringify(reportsOf(site.hostsFile))).not.toContain('s3cret');
  });

  test('a new secret is written only from a bundle that announces it, or by hand', async (context) => {
    const vars = { ...connection('w4'), ansible_password: 'new-s3cret' };
    const change = [add('w4', ['worker'], { vars })];
    const told = setUp(context, change, { includeSecrets: true });
    expect(told.read('bundle/README.txt')).toContain('HOLDS A SECRET');
    await told.ends(0);
    told.expectDone();

    const site = setUp(context, change);
    expect(site.read('bundle/edits.json') + site.read('bundle/run.sh')).not.toContain('s3cret');
    const edits = [{}, { 'prod/hosts.ini': told.read('prod/hosts.ini') }];
    await site.ends(0, [], { answer: () => (site.write(edits.shift()), 'done') });
    expect(edits).toEqual([]);
    site.expectDone();
  });
});
