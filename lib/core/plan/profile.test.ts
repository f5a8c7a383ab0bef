import { describe, expect, test } from 'vitest';
import { add, findingsOf, remove, replace } from '@/test/plans';
import { faultsIn, HOSTS, IMAGE, joinW4, planIn } from '@/test/profiles';

const commandOf = (plan, task) => plan.steps.find((step) => step.task === task).command;
const rulesOf = (plan) => plan.findings.map(({ rule }) => rule);
const CONTAINER = { via: 'container', image: IMAGE, privateKey: '~/.ssh/deploy' };
const SITE = { 'site.yml': 'site_name: east\n' };

test.each([
  { user: 'deploy', bastion: 'jump@192.0.2.1', askVaultPass: true },
  { via: 'collection' },
  { ...CONTAINER, engine: 'podman', mounts: ['./site:/site:ro'] },
])('under %j a plan does and finds what it does in a bare checkout', (profile) => {
  const wrappers = { cluster: 'site/all.yml', 'remove-node': 'site/scale.yml' };
  const operations = [replace('cp1', 'cp4'), replace('w1', 'w4')];
  const full = { ...profile, playbooks: wrappers, extraVars: ['site.yml'] };
  const [bare, fitted] = [{}, { profile: full, beside: SITE }].map((one) =>
    planIn(one, operations),
  );
  const work = ({ steps }) =>
    steps
      .filter(({ phase }) => phase !== 'pre-check')
      .map(({ id, actions, effects, estimatedMinutes }) => ({
        id,
        actions,
        effects,
        estimatedMinutes,
      }));
  expect(work(fitted)).toEqual(work(bare));
  expect(rulesOf(fitted)).toEqual(rulesOf(bare));
  const calls = fitted.steps.flatMap(
    ({ command = '' }) => command.match(/.*\bansible(-playbook| all) .*/g) ?? [],
  );
  expect(calls.length).toBeGreaterThan(8);
  for (const call of calls) expect(call).toMatch(/ -e @\S*site\.yml /);
});

test('a container mounts what its options name, and keeps facts in a volume', () => {
  const profile = {
    ...CONTAINER,
    vaultId: ['prod@/etc/vault pw'],
    mounts: ['./site:/site:ro'],
    playbooks: { scale: 'site/grow.yml' },
    extraVars: ['site.yml', '../common.yml'],
  };
  const plan = planIn({ profile, beside: SITE, top: { 'inventory/common.yml': 'a: 1' } }, [
    add('w4'),
  ]);
  expect(commandOf(plan, 'join').split(/ (?=-|quay|ansible-|\/site\/)/)).toEqual([
    'docker run',
    '--rm',
    '-it',
    '-v ./inventory/prod:/inventory',
    expect.stringMatching(/^-v kubespray-facts-\w+:\/tmp$/),
    '-v ~/.ssh/deploy:/root/.ssh/deploy:ro',
    "-v '/etc/vault pw:/etc/vault pw:ro'",
    '-v ./inventory/common.yml:/kubespray/inventory/common.yml:ro',
    '-v ./site:/site:ro',
    IMAGE,
    'ansible-playbook',
    '-i /inventory/hosts.ini',
    '-b',
    "--private-key='~/.ssh/deploy'",
    "--vault-id='prod@/etc/vault pw'",
    '-e @/inventory/site.yml',
    '-e @inventory/common.yml',
    '/site/grow.yml',
    '--limit=w4',
  ]);
  expect(JSON.stringify(plan.steps)).not.toContain('galaxy.yml');
});

test('the image of another release blocks, and an upgrade moves to the new one', () => {
  const old = { profile: { ...CONTAINER, image: IMAGE.replace('30.0', '29.1') } };
  expect(findingsOf(planIn(old, [add('w4')]), 'container-run')).toMatchObject([
    { severity: 'block' },
  ]);
  const plan = planIn({ profile: CONTAINER }, [
    { upgrade: { kubeVersion: '1.35.4', kubespray: 'v2.31.0' } },
  ]);
  const images = plan.steps.flatMap(
    ({ command = '' }) => command.match(/kubespray:v[\d.]+/g) ?? [],
  );
  expect(new Set(images)).toEqual(new Set(['kubespray:v2.31.0']));
});

test('a balancer in site.yml gets the steps that it gets in group_vars', () => {
  const vars = { loadbalancer_apiserver: { address: '192.0.2.100', port: 6443 } };
  const extra = {
    profile: { extraVars: ['site.yml'] },
    beside: { 'site.yml': JSON.stringify(vars) },
  };
  const ids = (repository) => planIn(repository, [replace('cp2', 'cp4')]).steps.map(({ id }) => id);
  expect(ids(extra).filter((id) => id !== 'extra-vars')).toEqual(ids({ vars }));
  expect(ids({ vars })).not.toEqual(ids({}));
});

test('a collection is given a fact cache only where ansible.cfg keeps none', () => {
  const factsUnder = (config) =>
    commandOf(
      planIn({ profile: { via: 'collection' }, top: { 'ansible.cfg': `[defaults]\n${config}` } }, [
        add('w4'),
      ]),
      'facts',
    );
  expect(factsUnder('fact_caching = redis')).toBe(
    `ansible-playbook -i ${HOSTS} -b kubernetes_sigs.kubespray.facts`,
  );
  for (const config of ['', 'fact_caching = jsonfile\nfact_caching_timeout = 60'])
    expect(factsUnder(config)).toMatch(/^env ANSIBLE_CACHE_PLUGIN=jsonfile /);
});

test('every source that ansible.cfg lists is passed, in its order', () => {
  const plan = planIn(
    { top: { 'ansible.cfg': `[defaults]\ninventory = a.yml, ./${HOSTS}, z.yml` } },
    [remove('w3')],
  );
  expect(commandOf(plan, 'remove')).toContain(`-i a.yml -i ${HOSTS} -i z.yml -b`);
  expect(rulesOf(plan)).toEqual(['run-profile', ...rulesOf(planIn({}, [remove('w3')]))]);
});

test('a file with a secret is looked for, and its checksum is not shown', () => {
  const repository = {
    profile: { extraVars: ['site.yml'] },
    beside: { 'site.yml': 'db_password: hunter2' },
  };
  expect(commandOf(planIn(repository, [add('w4')]), 'extra-vars')).toBe(
    'ls inventory/prod/site.yml',
  );
});

describe('a pasted procedure', () => {
  const inShell = (image, folder = 'prod') =>
    joinW4(
      `docker run --rm -it --mount type=bind,source="$(pwd)"/inventory/${folder},dst=/inventory ${image} bash`,
      'ansible-playbook -i /inventory/hosts.ini -b playbooks/facts.yml',
      'ansible-playbook -i /inventory/hosts.ini -b scale.yml --limit=w4',
      'exit',
    );

  test('is followed into the shell that Kubespray’s guide opens', () => {
    expect(faultsIn(inShell(IMAGE))).toEqual([]);
    expect(faultsIn(inShell(IMAGE, 'staging'))).toEqual(['block other-inventory']);
    expect(faultsIn(inShell(IMAGE.replace('30.0', '29.1')))).toEqual(['block container-run']);
  });
});
