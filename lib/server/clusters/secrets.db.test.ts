import pg from 'pg';
import { expect, it, vi } from 'vitest';
import { passUntil, report } from '@/test/run-output';
import { LEAK, SECRET, SHAPES } from '@/test/secret-shapes';
import { HOSTS, newCluster, newDraft, submit, uploadOf } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();
const REMOVE_W2 = { operations: [{ key: 'out', type: 'remove', host: 'w2' }] };

const withW2 = (rest: string) => HOSTS.replace('ip=192.0.2.22', () => `ip=192.0.2.22 ${rest}`);

async function readAsViewer(paths: string[]): Promise<string> {
  const replies = await Promise.all(paths.map((path) => team.viewer.call('GET', path)));
  expect(replies.map(({ status }) => status)).toEqual(paths.map(() => 200));
  return replies.map(({ text }) => text).join('\n');
}

/** Imports the files as a second revision, plans the removal of w2, and reads all there is. */
async function allThatAViewerReads(files: Record<string, string>): Promise<string> {
  const cluster = await newCluster(team.author, uploadOf({ 'inventory.ini': HOSTS }));
  const at = `/clusters/${cluster.id}`;
  await team.author.ok('POST', `${at}/revisions`, { upload: uploadOf(files) });
  const change = await newDraft(team.author, cluster, REMOVE_W2);
  const { result } = await team.viewer.ok('GET', `${change}/draft/check`);
  expect(result.plan.steps.find(({ kind }) => kind === 'inventory').patch).toContain('-w2 ');
  return readAsViewer([
    ...['report', 'revisions/2', 'variables?host=w2', 'collect-script'].map(
      (one) => `${at}/${one}`,
    ),
    ...['', '/draft/check', '/revisions/draft/runbook'].map((one) => change + one),
  ]);
}

it.each(Object.entries(SHAPES))('a viewer never reads %s', async (_, { yaml, ini }) => {
  const files = { 'inventory.ini': withW2(ini ?? ''), 'host_vars/w2.yml': `${yaml ?? ''}\n` };
  expect(await allThatAViewerReads(files)).not.toMatch(LEAK);
});

it.each(['ansible_password', 'ipmi'])(
  'nor %s on a line of its own, read as a host',
  async (name) => {
    const hosts = HOSTS.replace('w2 ', `${name}=${SECRET}\nw2 `);
    const read = await allThatAViewerReads({ 'inventory.ini': hosts });
    expect(read).not.toMatch(LEAK);
    expect(read).toContain('as a host name, and sets no variable');
  },
);

it('shows text under an unknown name only to those who may download it', async () => {
  const { id } = await newCluster(team.author, { text: withW2('team=blue rack=r7 slots=4') });
  const valuesFor = async (client) => {
    const { variables } = await client.ok('GET', `/clusters/${id}/variables?host=w2`);
    return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
  };
  const known = { ip: '192.0.2.22', rack: 'r7', slots: 4, kube_version: '1.33.7' };
  expect(await valuesFor(team.viewer)).toMatchObject({ ...known, team: '********' });
  expect(await valuesFor(team.author)).toMatchObject({ ...known, team: 'blue' });
});

it('gives one answer to all that -e derives from a secret, and confirms no guess', async () => {
  const vars = `ansible_password=${SECRET} ipmi=${SECRET} http_proxy=http://a:${SECRET}@proxy`;
  const { id } = await newCluster(team.author, { text: withW2(vars) });
  const ask = async (template: string) => {
    const query = new URLSearchParams({
      host: 'w2',
      name: 'x',
      extra: JSON.stringify({ x: template }),
    });
    const { variables } = await team.viewer.ok('GET', `/clusters/${id}/variables?${query}`);
    return `${variables[0].state} ${variables[0].value}`;
  };
  const probes = [
    "{{ V > 'A' }}",
    "{{ V > 'z' }}",
    '{{ V | length }}',
    '{{ V[3] }}',
    '{{ V[300] }}',
    "{{ 1 if 'Zq' in V else nothing }}",
    "{{ 1 if 'no' in V else nothing }}",
    "{% if V is search('Zq') %}a{% else %}b{% endif %}",
    "{{ {'a': 1}[V] }}",
    'a{{ V }}',
  ];
  const templates = ['ansible_password', 'ipmi', 'http_proxy', 'hostvars.w2.ipmi'].flatMap((name) =>
    probes.map((probe) => probe.replace('V', name)),
  );
  expect(new Set(await Promise.all(templates.map(ask)))).toEqual(new Set(['known ********']));
  expect(await ask(SECRET)).toBe(`known ${SECRET}`);
  expect(await ask('{{ ip }}')).toBe('known 192.0.2.22');
});

it('stores an ordinary edit as a patch that applies', async () => {
  const cluster = await newCluster(team.author, { text: `${HOSTS}team=blue\nrootpw=${SECRET}\n` });
  const plan = await submit(team.author, await newDraft(team.author, cluster));
  expect(plan.steps.find(({ kind }) => kind === 'inventory').masked).toBe(false);
});

it('gives the patch that applies to those who run, and hides secrets in their output', async () => {
  const cluster = await newCluster(team.author, {
    text: `${withW2('team=blue')}db_password={{ word }}\nword=${SECRET}\n`,
  });
  const { change, plan } = await team.approved(REMOVE_W2, cluster);
  await team.author.ok('POST', `${change}/run`, { digest: plan.digest });
  const edit = plan.steps.find(({ kind }) => kind === 'inventory');
  expect(edit.patch).toContain('team=********');

  const step = plan.steps[0].id;
  const output = `Error: ${SECRET} was refused\nkubeadm join --token abcdef.0123456789abcdef\n`;
  const events = [
    report('step-started', { step }),
    report('step-finished', { step, output, exitCode: 1 }),
  ];
  await team.author.ok('POST', `${change}/run/events`, { events });
  const { run } = await team.viewer.ok('GET', `${change}/run`);
  const paths = ['', '/events', '/record', `/events/${run.sequence}/output`];
  const read = await readAsViewer(paths.map((path) => `${change}/run${path}`));
  expect(read).toContain('Error: ******** was refused');
  expect(read).not.toMatch(/hunter|0123456789abcdef/);

  await passUntil(team.author, change, edit.id);
  const commandFor = async (client) => (await client.ok('GET', `${change}/run`)).run.next.command;
  expect(await commandFor(team.author)).toMatch(/^git .* apply[^]*\n-w2 .* team=blue\n/);
  expect(await commandFor(team.viewer)).toMatch(/^sha256sum /);

  // The next poll loads no inventory.
  const query = vi.spyOn(pg.Client.prototype, 'query');
  expect(await commandFor(team.author)).toMatch(/^git /);
  const asked = JSON.stringify(query.mock.calls.map(([statement]) => statement));
  query.mockRestore();
  expect(asked).toContain('RunEvent');
  expect(asked).not.toContain('StepInventory');
});
