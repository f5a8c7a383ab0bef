import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeEdits } from '@/lib/core/carry';
import { writePlan } from '@/lib/core/plan';
import { WORKERS } from '@/test/plans';
import { HOSTS, IMAGE, inventoryIn, repositoryFiles, wayBetween } from '@/test/profiles';
import { withBuiltCli } from '@/test/runner/build';
import { openController } from '@/test/runner/controller';
import { journalPath } from '@/test/runner/files';

const built = withBuiltCli();
const vars = { bin_dir: join(process.cwd(), 'test/runner/bin') };
const TOKEN = 'abcdef.0123456789abcdef';

describe.each(['quorate run', 'run.sh'])('%s', (name) => {
  /** A pull request that adds w4, and rewords the -e file at the top of the repository. */
  function setUp(context, profile) {
    const before = {
      vars,
      profile: { ...profile, extraVars: ['own.yml', '../../site.yml'] },
      beside: { 'own.yml': 'a: 1\n' },
      top: { 'site.yml': 'b: 1\n' },
    };
    const after = { ...before, workers: [...WORKERS, 'w4'], top: { 'site.yml': '# ours\nb: 1\n' } };
    const { plan, inventories } = wayBetween(before, after);
    const files = repositoryFiles(before);
    const steps = [...inventories].map(([id, { source }]) => ({ id, source }));
    const controller = openController(context);
    controller.write({ ...files, 'fake/collection': '2.30.0', 'home/.ssh/deploy': '' });
    // The plan records the profile, so the controller needs none.
    controller.remove('inventory/prod/quorate.yml');
    controller.receive({
      plan,
      planText: writePlan(plan),
      edits: describeEdits(inventoryIn(files).source, steps),
      runbook: { mark: 'DRAFT' },
      runner: new Uint8Array(),
    });
    const program =
      name === 'run.sh' ? ['sh', 'bundle/run.sh'] : [...built.quorate, 'run', 'bundle'];
    async function ends(status, args = [], hostsFile = HOSTS, answer?) {
      const places = ['--kubespray-dir', '.', '--inventory', hostsFile, '--allow-unapproved'];
      const env = { HOME: controller.at('home') };
      const ended = await controller.start([...program, ...places, '--check-wait', '0', ...args], {
        env,
        answer,
      }).ended;
      expect(ended.status, ended.output).toBe(status);
      return ended.output;
    }
    return { ...controller, ends, merged: repositoryFiles(after) };
  }

  test('runs a collection with no flags to match, and minds the -e files', async (context) => {
    const site = setUp(context, { via: 'collection', user: 'deploy', askVaultPass: true });
    const password = ['--vault-password-file', 'site.yml'];
    site.write({ 'fake/collection': '2.29.1', 'site.yml': 'b: 2\n' });
    expect(await site.ends(1, password)).toContain('ansible-galaxy says');
    site.write({ 'fake/collection': '2.30.0' });
    expect(await site.ends(1, password)).toContain('planned against');
    expect(await site.ends(2, ['--user', 'ops'])).toContain('profile sets the user');

    const joins = `case $* in *.scale*) echo w4 >>"$FAKE/nodes" ;; esac; echo "join --token ${TOKEN}"`;
    site.write({ 'site.yml': 'b: 1\n', 'fake/playbook.sh': joins });
    await site.ends(0, password);
    expect(site.read('site.yml')).toBe('# ours\nb: 1\n');
    for (const call of [...site.playbooks(), ...site.read('fake/ad-hoc').trim().split('\n')])
      expect(call).toContain('-b --user=deploy -e @inventory/prod/own.yml -e @site.yml ');
    const grep = ['grep', '-rh', 'join --token', dirname(journalPath(site.at(HOSTS)))];
    const { output } = await site.start(grep).ended;
    expect(output).toContain('join --token');
    expect(output).not.toContain(TOKEN);
  });

  test('starts from the merged files too, and says so', async (context) => {
    const site = setUp(context, { via: 'container', image: IMAGE, privateKey: '~/.ssh/deploy' });
    site.write({ [HOSTS]: site.merged[HOSTS], 'site.yml': site.merged['site.yml'] });
    expect(await site.ends(0, ['--dry-run'])).toContain('already holds the edit');
    // A fresh checkout after a finished run looks just the same.
    expect(await site.ends(1, [], HOSTS, () => undefined)).toContain('Has it never been run');
    expect([site.read(HOSTS), site.playbooks()]).toEqual([site.merged[HOSTS], []]);

    site.write({ 'fake/playbook.sh': 'exit 2' });
    expect(await site.ends(1)).toContain('already holds the edit');
    site.remove('fake/playbook.sh');
    // From its first edit on, those files are the run's own work.
    expect(await site.ends(0)).not.toContain('already holds the edit');
    expect(site.read(HOSTS)).toBe(site.merged[HOSTS]);
    expect(readFileSync(journalPath(site.at(HOSTS)), 'utf8')).toContain('already holds the edit');
  });

  test('runs every call in the container, with no terminal', async (context) => {
    const site = setUp(context, { via: 'container', image: IMAGE, privateKey: '~/.ssh/deploy' });
    expect(await site.ends(1, [], 'prod/hosts.ini')).toContain('--inventory names another file');
    await site.ends(0);
    const calls = site.playbooks().length + site.read('fake/ad-hoc').trim().split('\n').length;
    const versionChecks = 2;
    expect(site.read('fake/contained').trim().split('\n')).toHaveLength(calls + versionChecks);
    expect(site.playbooks().at(-1)).toMatch(
      /^-i \/inventory\/hosts.ini -b .* scale.yml --limit=w4$/,
    );
  });
});
