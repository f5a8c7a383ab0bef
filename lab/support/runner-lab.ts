import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { disconnect } from '@/lib/server/db/client';
import { migrate, readMigrations } from '@/lib/server/db/migrate';
import { PrivatePostgres } from '@/lib/server/launcher/private-postgres';
import { addressOf, clusterFiles } from '@/test/plans';
import { listen } from '@/test/runner/dashboard';
import { writeFiles } from '@/test/runner/files';
import { watch } from '@/test/runner/process';
import { accountOf } from '@/test/server/client';
import { approvalOf, newDraft, settingsOf, submit, uploadOf } from '@/test/server/scenario';
import { stranger } from '@/test/server/team';
import { openKubeLab } from './kube-lab';
import { needProgram } from './programs';
import { openMachines } from './runner-machines';

/** The one release that takes the lab's Ansible. */
const TAG = 'v2.32.0';
const PORT = 3000;
/** ansible-core 2.19.3 can hang if it signals a worker that is finishing, so it waits for them. */
const PATIENT_ANSIBLE = {
  ANSIBLE_WORKER_SHUTDOWN_POLL_COUNT: '1000',
  ANSIBLE_WORKER_SHUTDOWN_POLL_DELAY: '0.02',
};

/** A dashboard on a Postgres of its own, with an author and a reviewer. */
export function withDashboard() {
  const team = {};
  let folder, postgres;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'quorate-lab-db-'));
    postgres = await PrivatePostgres.start(folder);
    process.env.DATABASE_URL = postgres.url;
    process.env.QUORATE_SECRET = randomBytes(32).toString('hex');
    await migrate(postgres.url, readMigrations('.'));
    const admin = stranger();
    await admin.ok('POST', '/setup', accountOf('admin'));
    for (const role of ['author', 'reviewer']) team[role] = await admin.addUser(role);
  });
  afterAll(async () => {
    await disconnect();
    await postgres.stop();
    rmSync(folder, { recursive: true });
  });
  return team;
}

/** A cluster of cp1 to cp3 and w1, a controller for it, and the dashboard's record of it. */
export async function openRunnerLab(context, { author, reviewer }, { etcdHost }) {
  const ansible = needProgram(context, 'ansible-playbook', 'ansible-core 2.19 from conda-forge');
  const lab = await openKubeLab(context, { workers: ['w1'] });
  const { namespace } = lab;
  const at = (path) => join(namespace.folder, path);
  const machines = await openMachines(context, lab);
  const vars = { ...lab.vars, kube_version: lab.version.slice(1) };
  const files = clusterFiles({ tag: TAG, workers: ['w1'], vars });
  writeFiles(at('inventory'), files);
  cpSync('lab/playbooks', at('kubespray'), { recursive: true });

  const server = await listen(context, at('dashboard.sock'));
  const routes = [`2379=${addressOf(etcdHost)}`, `${PORT}=${at('dashboard.sock')}`];
  const forward = namespace.start([
    process.execPath,
    resolve('lab/support/runner-forward.js'),
    ...routes,
  ]);
  await once(forward.stdout, 'data');
  const settings = settingsOf(context.task.id, TAG);
  const cluster = await author.ok('POST', '/clusters', { ...settings, upload: uploadOf(files) });

  const path = [resolve('lab/support/runner-bin'), dirname(ansible), process.env.PATH];
  const { token } = await author.withToken(['run']);
  const env = {
    PATH: path.join(delimiter),
    LAB: namespace.folder,
    QUORATE_TOKEN: token,
    ...PATIENT_ANSIBLE,
  };
  const hostsFile = at('inventory/hosts.ini');
  const places = ['--kubespray-dir', at('kubespray'), '--inventory', hostsFile];

  return {
    ...lab,
    ...machines,
    at,
    server,
    cluster,
    hostsFile,
    start(argv, answer) {
      const options = { env, detached: true, stdio: 'pipe' };
      const runner = watch(namespace.start([...argv, ...places], options), answer);
      context.onTestFinished(runner.kill);
      return runner;
    },
    async approve(draft) {
      const change = await newDraft(author, cluster, draft);
      const plan = await submit(author, change);
      await reviewer.ok('POST', `${change}/decisions`, approvalOf(plan));
      return { change, plan, url: `http://127.0.0.1:${PORT}${change}` };
    },
    /** Carries the bundle and the key over, unpacks it into `bundle/`, and switches the server off. */
    async crossTheGap(change) {
      writeFileSync(at('bundle.tar.gz'), (await author.call('GET', `${change}/bundle`)).bytes);
      writeFileSync(at('site.pem'), await author.ok('GET', '/bundle-key'));
      server.close();
      await namespace.must([
        'sh',
        '-c',
        'mkdir bundle && tar -xzf bundle.tar.gz -C bundle --strip-components=1',
      ]);
    },
    /** What the real programs say. */
    async truth() {
      const nodes = await lab.api.kubectl('get', 'nodes', '-o', 'name');
      return {
        members: (await lab.etcd.members('cp2')).map(({ host }) => host).sort(),
        nodes: nodes.output.match(/(?<=node\/)\S+/g),
      };
    },
  };
}
