import { describe, expect, it } from 'vitest';
import { memberList, nodeList, passUntil, recap, report, touched } from '@/test/run-output';
import { sql } from '@/test/server/database';
import { ADD_WORKER, REPLACE_CP3, submit } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();
const query = (text) => sql(process.env.DATABASE_URL, text);
const FIVE_WORKERS = { operations: [{ ...ADD_WORKER, host: 'g[1:5]', address: '192.0.2.101' }] };

async function started(draft = {}, cluster?) {
  const result = await team.approved(draft, cluster);
  await team.author.ok('POST', `${result.change}/run`, { digest: result.plan.digest });
  return result;
}
const send = (change, type, fields = {}, client = team.author) =>
  client.call('POST', `${change}/run/events`, { events: [report(type, fields)] });
const runOf = async (change) => (await team.viewer.ok('GET', `${change}/run`)).run;
const close = (change) => team.author.call('POST', `${change}/run/close`, {});
const abandon = (change, moves?, facts?) =>
  team.author.call('POST', `${change}/run/abandon`, { reason: 'Out of time.', moves, facts });

async function stored({ id }) {
  const hosts = await query(
    `SELECT h.name FROM "Host" h JOIN "InventoryRevision" r ON r.id = h."revisionId"
     JOIN "Cluster" c ON c.id = r."clusterId" AND c.revision = r.number WHERE c.id = '${id}' ORDER BY 1`,
  );
  const members = await query(
    `SELECT host FROM "EtcdMember" WHERE "clusterId" = '${id}' AND "leftAt" IS NULL ORDER BY 1`,
  );
  return {
    hosts: hosts.map(({ name }) => name).join(' '),
    etcd: members.map(({ host }) => host).join(' '),
  };
}

async function auditDetail({ id }, action) {
  const rows = await query(
    `SELECT detail FROM "AuditEvent" WHERE "clusterId" = '${id}' AND action = '${action}'`,
  );
  return rows[0].detail;
}

async function drafted(change, kind) {
  const { id } = await team.author.ok('POST', `${change}/run/drafts`, { kind });
  return submit(team.author, `/changes/${id}`);
}

describe('starting', () => {
  it('passes the gate once, and locks the cluster', async () => {
    const { cluster, change, plan } = await team.approved();
    const other = await team.approved({ operations: [{ ...ADD_WORKER, host: 'w4' }] }, cluster);
    const start = (path, digest) => team.author.call('POST', `${path}/run`, { digest });
    expect((await start(change, 'another')).codes).toEqual(['digest-mismatch']);
    const both = await Promise.all([
      start(change, plan.digest),
      start(other.change, other.plan.digest),
    ]);
    expect(both.map(({ status }) => status).sort()).toEqual([201, 409]);
    expect(both.find(({ status }) => status === 409).codes).toEqual(['cluster-busy']);
    await expect(
      query(`INSERT INTO "Run" SELECT 'second', c."clusterId", c.id, p.id, c."authorId" FROM "Change" c
           JOIN "PlanRevision" p ON p."changeId" = c.id WHERE c."clusterId" = '${cluster.id}' AND c.status = 'approved'`),
    ).rejects.toThrow('Run_one_open_per_cluster');
  });

  it('says what is unmet before anyone tries', async () => {
    const { change } = await team.submitted();
    const page = await team.viewer.ok('GET', `${change}/run`);
    expect(page).toMatchObject({ run: null, mayRun: false, obstacles: [{ code: 'not-approved' }] });
    expect((await send(change, 'paused')).status).toBe(404);
  });
});

describe('a guided run', () => {
  it('judges output itself, keeps its order, and stores it masked', async () => {
    const { change } = await started();
    const step = 'kubespray-tag';
    const output = 'version: 2.29.0\nansible_password=hunter2-secret\u0000';
    const verdict = {
      state: 'passed',
      result: { outcome: 'pass', summary: 'Fine.', differences: [] },
    };
    await send(change, 'step-finished', { step, output, verdict });
    const run = await runOf(change);
    expect(run.progress.steps[0].state).toBe('failed');
    expect((await send(change, 'step-confirmed', { step })).codes).toEqual(['needs-output']);
    expect((await send(change, 'step-started', { step: 'facts' })).codes).toEqual(['out-of-turn']);
    expect((await send(change, 'step-overridden', { step, reason: ' ' })).status).toBe(422);
    await send(change, 'step-overridden', { step, reason: 'A fork of v2.30.0.' });

    const { text } = await team.viewer.ok('GET', `${change}/run/events/${run.sequence}/output`);
    const record = await team.viewer.ok('GET', `${change}/run/record?format=markdown`);
    expect(text).toContain('version: 2.29.0');
    expect(record).toContain('Step 1 was overridden: A fork of v2.30.0.');
    const audit = await team.viewer.ok('GET', `${change}/events`);
    expect(audit.items.map(({ action }) => action)).toContain('run.failed');
    expect(JSON.stringify([text, record, run, audit])).not.toContain('hunter2');
    await expect(query(`DELETE FROM "RunEvent"`)).rejects.toThrow('append-only');
  });

  it('takes nothing but notes while it is paused', async () => {
    const { change } = await started();
    await send(change, 'paused');
    expect((await send(change, 'step-started', { step: 'kubespray-tag' })).codes).toEqual([
      'paused',
    ]);
    expect((await send(change, 'note', { text: 'Waiting for the vendor.' })).status).toBe(200);
    expect((await send(change, 'resumed')).json.status).toBe('running');
  });

  it('stays open until its post-checks pass, and then moves the inventory', async () => {
    const { cluster, change } = await started();
    const step = 'nodes:post-check';
    await passUntil(team.author, change, step);
    expect((await close(change)).codes).toEqual(['steps-left']);
    await send(change, 'step-finished', {
      step,
      output: nodeList(['cp1', 'cp2', 'cp3', 'w1', 'w3'], ['w2']),
    });
    await send(change, 'step-overridden', { step, reason: 'It is rebooting.' });
    expect((await close(change)).codes).toEqual(['post-check']);
    expect((await stored(cluster)).hosts).toBe('cp1 cp2 cp3 w1 w2');

    await send(change, 'step-finished', {
      step,
      output: nodeList(['cp1', 'cp2', 'cp3', 'w1', 'w2', 'w3']),
    });
    expect((await close(change)).json.run.outcome).toBe('1 joined');
    expect((await close(change)).status).toBe(200);
    expect((await stored(cluster)).hosts).toBe('cp1 cp2 cp3 w1 w2 w3');
    expect((await team.viewer.ok('GET', change)).status).toBe('done');
    expect((await send(change, 'paused')).codes).toEqual(['run-ended']);
    expect((await drafted(change, 'backout')).hosts).toMatchObject({
      leaving: ['w3'],
      joining: [],
    });
  });

  it('waits for a second person at the point of no return, where policy says so', async () => {
    const { cluster, change, plan } = await team.approved({ operations: [REPLACE_CP3] });
    await query(
      `INSERT INTO "ClusterPolicy" VALUES ('${cluster.id}', 1, 1, false, 60, false, true)`,
    );
    await team.author.ok('POST', `${change}/run`, { digest: plan.digest });
    const step = plan.pointOfNoReturn;
    await passUntil(team.author, change, step);
    expect((await send(change, 'step-started', { step })).codes).toEqual(['hold']);
    expect((await send(change, 'go', { step })).codes).toEqual(['second-person']);
    expect((await send(change, 'go', { step }, team.viewer)).status).toBe(403);
    expect((await send(change, 'go', { step }, team.reviewer)).status).toBe(200);
    expect((await send(change, 'step-started', { step }, team.reviewer)).codes).toEqual([
      'second-person',
    ]);
    await passUntil(team.author, change);
    expect((await close(change)).json.run).toMatchObject({
      outcome: '1 joined, 1 removed',
      deviations: [],
    });
    expect((await stored(cluster)).etcd).toBe('cp1 cp2 cp4');
    const { etcd } = await team.viewer.ok('GET', `/clusters/${cluster.id}/report`);
    expect(etcd).toMatchObject({ state: 'healthy', healthy: 3 });
  });
});

describe('when it goes wrong', () => {
  it('closes with hosts deferred, and drafts a follow-up for exactly those', async () => {
    const { cluster, change } = await started(FIVE_WORKERS);
    await passUntil(team.author, change, 'fit:g1');
    const deferred = await send(change, 'hosts-deferred', {
      hosts: ['g3', 'g5'],
      reason: 'No link.',
    });
    expect(deferred.status).toBe(200);
    expect(await auditDetail(cluster, 'run.deferred')).toMatchObject({ hosts: 'g3, g5' });
    await passUntil(team.author, change);
    const { run } = (await close(change)).json;
    expect(run.outcome).toBe('3 joined, 2 deferred');
    expect(run.events.at(-1).event.controllerEdit.patch).toBe('');
    expect((await stored(cluster)).hosts).toBe('cp1 cp2 cp3 g1 g2 g4 w1 w2');

    const plan = await drafted(change, 'follow-up');
    expect(plan).toMatchObject({ verdict: 'ready', hosts: { joining: ['g3', 'g5'] } });
    expect(plan.steps.find(({ kind }) => kind === 'inventory').patch).toContain(
      'g5 ansible_host=192.0.2.105',
    );
    const again = () => team.author.ok('POST', `${change}/run/drafts`, { kind: 'follow-up' });
    expect(await again()).toEqual(await again());
  });

  it('asks what no check has shown before it abandons, and stores four members', async () => {
    const { cluster, change } = await started({ operations: [REPLACE_CP3] });
    const { progress } = await passUntil(team.author, change, 'etcd:cp4');
    await send(change, 'go', { step: 'etcd:cp4' });
    const output = recap(touched(progress.steps[progress.current].step), { cp4: { failed: 1 } });
    await send(change, 'step-finished', { step: 'etcd:cp4', output });
    expect((await send(change, 'step-started', { step: 'etcd:cp4', only: ['cp4'] })).codes).toEqual(
      ['not-narrowable'],
    );
    expect((await abandon(change)).codes).toEqual(['unknown-outcome']);

    const member = { host: 'cp4', move: 'join', what: 'member', is: 'up' };
    const { run } = (await abandon(change, [], [member])).json;
    expect(run.outcome).toBe('1 joined in part, 1 not removed');
    expect(run.deviations.at(-1).text).toBe(
      'Stated, and not shown by a check: cp4: etcd member started.',
    );
    expect(run.left.topology['control-plane']).toEqual(['cp1', 'cp2', 'cp3']);
    expect((await stored(cluster)).etcd).toBe('cp1 cp2 cp3 cp4');
    expect((await drafted(change, 'follow-up')).hosts).toMatchObject({
      leaving: ['cp3'],
      joining: ['cp4'],
    });
    expect((await drafted(change, 'backout')).hosts).toMatchObject({
      leaving: ['cp4'],
      joining: [],
    });
  });

  it('keeps a member whose removal ended green and did nothing', async () => {
    const { cluster, change, plan } = await started({ operations: [REPLACE_CP3] });
    const { id } = plan.steps[plan.steps.findIndex((step) => step.id === plan.pointOfNoReturn) + 1];
    await passUntil(team.author, change, id);
    const four = [1, 2, 3, 4].map((n) => ({ host: `cp${n}`, address: `192.0.2.1${n}` }));
    await send(change, 'step-finished', { step: id, output: memberList(four) });
    expect((await runOf(change)).retry).toMatchObject({
      step: plan.pointOfNoReturn,
      lookFirst: true,
    });
    expect((await abandon(change)).codes).toEqual(['unknown-outcome']);
    await abandon(change, [{ host: 'cp3', move: 'leave', happened: false }]);
    expect((await stored(cluster)).etcd).toBe('cp1 cp2 cp3 cp4');
  });

  it('keeps a host listed, and no longer as a member, where its removal stopped half way', async () => {
    const { cluster, change, plan } = await started({ operations: [REPLACE_CP3] });
    await passUntil(team.author, change, plan.pointOfNoReturn);
    await send(change, 'go', { step: plan.pointOfNoReturn });
    const facts = [
      { host: 'cp3', move: 'leave', what: 'member', is: 'absent' },
      { host: 'cp3', move: 'leave', what: 'node', is: 'up' },
    ];
    const { run } = (await abandon(change, [], facts)).json;
    expect(run).toMatchObject({
      outcome: '1 joined, 1 removed in part',
      left: { cordoned: ['cp3'] },
    });
    expect(await stored(cluster)).toEqual({ hosts: 'cp1 cp2 cp3 cp4 w1 w2', etcd: 'cp1 cp2 cp4' });
    expect((await drafted(change, 'follow-up')).topology.after.etcd).toEqual(['cp1', 'cp2', 'cp4']);
  });

  it('does not close where the post-checks’ evidence cannot be stored', async () => {
    const { change } = await started();
    await passUntil(team.author, change);
    await query('ALTER TABLE "Evidence" ADD CONSTRAINT "refuses" CHECK (false) NOT VALID');
    const { status } = await close(change);
    await query('ALTER TABLE "Evidence" DROP CONSTRAINT "refuses"');
    expect(status).toBe(500);
    expect((await runOf(change)).progress.status).toBe('running');
  });

  it('leaves a trace where a change is marked done in a freeze', async () => {
    const { cluster, change, plan } = await team.approved({});
    const [start, end] = [-1, 1].map((hours) =>
      new Date(Date.now() + hours * 3_600_000).toISOString().slice(0, 16),
    );
    await team.admin.ok('POST', `/clusters/${cluster.id}/freezes`, {
      start,
      end,
      timeZone: 'UTC',
      reason: 'Year end.',
    });
    await team.author.ok('POST', `${change}/done`, { digest: plan.digest });
    expect(await auditDetail(cluster, 'change.done')).toMatchObject({ waived: 'freeze' });
    expect(JSON.stringify(await team.viewer.ok('GET', `${change}/comments`))).toContain(
      'Year end.',
    );
  });

  it('stores no revision where nothing happened, and frees the cluster', async () => {
    const { cluster, change } = await started();
    await passUntil(team.author, change, 'facts');
    const { event } = (await abandon(change)).json.run.events.at(-1);
    expect(event.inventoryRevision).toBeNull();
    expect(event.controllerEdit.patch).toContain('-w3 ansible_host');
    expect(
      (await team.author.call('POST', `${change}/run/drafts`, { kind: 'backout' })).codes,
    ).toEqual(['nothing-to-draft']);
    await started({}, cluster);
  });
});
