import { describe, expect, it } from 'vitest';
import { sql } from '@/test/server/database';
import { addEvidence, collected, minutesAgo } from '@/test/server/evidence';
import {
  ADD_WORKER,
  HOSTS,
  REPLACE_CP3,
  approve,
  hoursAhead,
  newCluster,
  setPolicy,
  start,
} from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();
const REASON = 'Nobody answers.';
const takenAgo = (minutes) => collected({}, { at: minutesAgo(minutes) });
const markDone = ({ change, plan }) =>
  team.author.call('POST', `${change}/done`, { digest: plan.digest });
const listed = async ({ id }) => (await team.viewer.ok('GET', `/changes?cluster=${id}`)).items;
const freeze = (path, period) =>
  team.admin.ok('POST', `${path}/freezes`, { reason: 'Sale', ...period });

async function seenCluster(text = collected()) {
  const cluster = await newCluster(team.author);
  await addEvidence(team.author, cluster, text);
  return cluster;
}

describe('staleness', () => {
  it('keeps the approval through fresh evidence, which old evidence has to wait for', async () => {
    const cluster = await seenCluster(takenAgo(30));
    const { change, plan } = await team.approved({ operations: [REPLACE_CP3] }, cluster);
    await setPolicy(team.admin, cluster, { maxEvidenceAgeMinutes: 20 });
    expect((await start(team.author, change, plan)).codes).toEqual(['evidence-old']);
    expect(await team.viewer.ok('GET', change)).toMatchObject({ stale: [], evidenceTooOld: true });
    await addEvidence(team.author, cluster);
    expect((await start(team.author, change, plan)).status).toBeLessThan(300);
  });

  it('stops a start once evidence raises a finding, says which, and lifts with it', async () => {
    const cluster = await seenCluster(takenAgo(10));
    const { change, plan } = await team.approved({ operations: [REPLACE_CP3] }, cluster);
    await addEvidence(
      team.author,
      cluster,
      collected({ cp2: { down: true } }, { at: minutesAgo(5) }),
    );
    const refusal = await start(team.admin, change, plan, REASON);
    expect(new Set(refusal.codes)).toEqual(new Set(['new-finding']));
    expect(refusal.json.error.problems[0].cause).toContain('cp2 is unhealthy');
    expect((await listed(cluster))[0].stale).toEqual(refusal.json.error.problems);
    expect(await team.viewer.ok('GET', `${change}/revisions/1/runbook`)).toContain('SUPERSEDED');

    await addEvidence(team.author, cluster);
    expect(await listed(cluster)).toMatchObject([{ status: 'approved', stale: [] }]);
  });

  it('lets a plan be marked done when the evidence shows its own work', async () => {
    const cluster = await seenCluster(takenAgo(10));
    const made = await team.approved({}, cluster);
    await addEvidence(
      team.author,
      cluster,
      collected({ w3: { address: '192.0.2.23', roles: ['worker'] } }),
    );
    expect((await listed(cluster))[0].stale).not.toEqual([]);
    expect((await markDone(made)).json).toMatchObject({ status: 'done', stale: [] });
  });

  it('says how the inventory changed, and plans again in one request', async () => {
    const { cluster, change, plan } = await team.approved();
    const importWith = (host) =>
      team.author.ok('POST', `/clusters/${cluster.id}/revisions`, {
        upload: { text: HOSTS.replace('[kube_node]', `[kube_node]\n${host} ip=192.0.2.29`) },
      });
    const replan = (revision) => team.author.call('POST', `${change}/replan`, { revision });
    await importWith('w9');
    expect((await start(team.author, change, plan)).text).toContain('it now lists w9');

    const replies = await Promise.all([replan(1), replan(1)]);
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect(await team.viewer.ok('GET', change)).toMatchObject({
      status: 'in-review',
      revision: 2,
      stale: [],
      approvals: { given: 0 },
    });
    expect((await approve(team.reviewer, change, plan)).codes).toEqual(['digest-mismatch']);
  });

  it('leaves a change as it was where it cannot be planned again', async () => {
    const { cluster, change } = await team.approved({
      unreachable: ['w2'],
      operations: [{ key: 'r', type: 'remove', host: 'w2' }],
    });
    const upload = { text: HOSTS.replace('w2 ', 'w9 ') };
    await team.author.ok('POST', `/clusters/${cluster.id}/revisions`, { upload });
    expect((await team.author.call('POST', `${change}/replan`, { revision: 1 })).status).toBe(422);
    expect(await listed(cluster)).toMatchObject([{ status: 'approved', revision: 1 }]);
  });
});

describe('the start gate', () => {
  it('minds the window, the freezes that cover the cluster, and a policy that needs evidence', async () => {
    const { cluster, change, plan } = await team.approved({ window: hoursAhead(2, 4) });
    const codes = async () => (await start(team.author, change, plan)).codes;
    await freeze(`/clusters/${(await newCluster(team.author)).id}`, hoursAhead(-1, 1));
    expect(await codes()).toEqual(['before-window']);

    const { id } = await freeze('', hoursAhead(-1, 1));
    await setPolicy(team.admin, cluster, { requireEvidence: true });
    expect(await codes()).toEqual(['evidence-missing', 'before-window', 'freeze']);
    await team.admin.ok('DELETE', `/freezes/${id}`);
    await addEvidence(team.author, cluster);
    expect(await codes()).toEqual(['before-window']);
  });

  it('lets nothing go round a run in progress', async () => {
    const first = await team.approved();
    const second = await team.approved({ operations: [REPLACE_CP3] }, first.cluster);
    await start(team.author, first.change, first.plan);
    expect((await markDone(first)).codes).toEqual(['wrong-status']);
    expect((await markDone(second)).codes).toEqual(['cluster-busy']);
    expect((await start(team.admin, second.change, second.plan, REASON)).codes).toEqual([
      'cluster-busy',
    ]);
    for (const [action, body] of [['reopen'], ['cancel'], ['replan', { revision: 1 }]]) {
      const reply = await team.author.call('POST', `${first.change}/${action}`, body);
      expect(reply.codes).toEqual(['wrong-status']);
    }
  });
});

describe('break-glass', () => {
  it('starts without an approver, is printed, and owes a review from someone else', async () => {
    const { cluster, change, plan } = await team.submitted();
    await freeze(`/clusters/${cluster.id}`, hoursAhead(-1, 1));
    expect((await start(team.admin, change, plan)).codes).toEqual(['not-approved', 'freeze']);
    await start(team.admin, change, plan, REASON);
    expect(await team.viewer.ok('GET', change)).toMatchObject({
      status: 'running',
      reviewOwed: true,
      breakGlass: { reason: REASON, waived: [{ code: 'not-approved' }, { code: 'freeze' }] },
    });
    const paper = await team.viewer.ok('GET', `${change}/revisions/1/runbook`);
    for (const text of ['BREAK-GLASS', REASON]) expect(paper).toContain(text);

    await team.author.ok('POST', `${change}/run/abandon`, { reason: 'It can wait after all.' });
    const owed = async (client) =>
      (await client.ok('GET', '/inbox')).items.filter(
        ({ waitsFor }) => waitsFor === 'break-glass-review',
      ).length;
    expect([await owed(team.admin), await owed(team.reviewer)]).toEqual([0, 1]);
    const review = (client) =>
      client.call('POST', `${change}/break-glass-review`, { justified: false, comment: 'Hasty.' });
    expect((await review(team.admin)).codes).toEqual(['own-change']);
    expect((await review(team.reviewer)).json).toMatchObject({
      reviewOwed: false,
      breakGlass: { review: { justified: false, comment: 'Hasty.' } },
    });
    expect((await review(team.reviewer)).codes).toEqual(['nothing-owed']);
    expect(await owed(team.reviewer)).toBe(0);
  });

  it('is for the named role, in person, and does not overrule a reviewer', async () => {
    const { cluster, change, plan } = await team.submitted();
    const codes = async (client) => (await start(client, change, plan, REASON)).codes;
    expect(await codes(team.reviewer)).toEqual(['break-glass-role']);
    expect(await codes(await team.admin.withToken(['run']))).toEqual(['break-glass-role']);
    await setPolicy(team.admin, cluster, { breakGlassRole: null });
    expect(await codes(team.admin)).toEqual(['break-glass-role']);

    await setPolicy(team.admin, cluster, { breakGlassRole: 'author' });
    expect((await team.author.ok('GET', change)).unmet.breakGlass).toEqual([]);
    const refusal = { kind: 'request-changes', digest: plan.digest, comment: 'No.' };
    await team.reviewer.ok('POST', `${change}/decisions`, refusal);
    expect(await codes(team.author)).toEqual(['wrong-status']);
  });

  it('never passes a block, not even in Postgres', async () => {
    const { change, plan } = await team.submitted({
      operations: [{ ...ADD_WORKER, roles: ['etcd'] }],
    });
    expect((await start(team.admin, change, plan, REASON)).codes).toEqual(['blocked']);
    const insert = sql(
      process.env.DATABASE_URL,
      `INSERT INTO "BreakGlass" ("changeId", revision, "userId", reason, waived)
       SELECT "changeId", number, "submittedById", 'x', '[]' FROM "PlanRevision" WHERE digest = $1`,
      [plan.digest],
    );
    await expect(insert).rejects.toThrow(/blocked plan/);
  });
});
