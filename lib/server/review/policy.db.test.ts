import { expect, it } from 'vitest';
import { DEFAULT_POLICY } from '@/lib/core/model';
import { sql } from '@/test/server/database';
import {
  REPLACE_CP3,
  approve,
  newCluster,
  newDraft,
  setPolicy,
  start,
  submit,
} from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();
const statusOf = async (change) => (await team.viewer.ok('GET', change)).status;
const runbook = (change) => team.viewer.ok('GET', `${change}/revisions/1/runbook?format=markdown`);

async function clusterWith(policy) {
  const cluster = await newCluster(team.author);
  await setPolicy(team.admin, cluster, policy);
  return cluster;
}

it('starts with one approver and no self-approval, and refuses a policy that makes no sense', async () => {
  const path = `/clusters/${(await newCluster(team.author)).id}/policy`;
  expect(await team.viewer.ok('GET', path)).toMatchObject({ approvers: 1, selfApproval: false });
  for (const bad of [
    { approvers: 0 },
    { approvers: 2 },
    { maxEvidenceAgeMinutes: 0 },
    { breakGlassRole: 'viewer' },
  ]) {
    expect((await team.admin.call('PUT', path, { ...DEFAULT_POLICY, ...bad })).status).toBe(422);
  }
});

it('asks more approvers of a control plane change, and counts nobody twice', async () => {
  const cluster = await clusterWith({ controlPlaneApprovers: 2 });
  expect(await statusOf((await team.approved({}, cluster)).change)).toBe('approved');

  const { change, plan } = await team.approved({ operations: [REPLACE_CP3] }, cluster);
  expect(await team.viewer.ok('GET', change)).toMatchObject({
    status: 'in-review',
    approvals: { given: 1, needed: 2 },
  });
  expect((await approve(team.reviewer, change, plan)).codes).toEqual(['already-approved']);
  expect((await start(team.author, change, plan)).codes).toEqual(['not-approved']);
  const unreasoned = await approve(team.admin, change, { ...plan, findings: [] });
  expect(unreasoned.codes).toContain('unacknowledged');
  expect((await approve(team.admin, change, plan)).json.status).toBe('approved');
});

it('counts the approvals of waiting changes again when the policy changes', async () => {
  const { cluster, change, plan } = await team.approved();
  await setPolicy(team.admin, cluster, { approvers: 2, controlPlaneApprovers: 2 });
  expect(await statusOf(change)).toBe('in-review');
  const done = await team.author.call('POST', `${change}/done`, { digest: plan.digest });
  expect(done.codes).toEqual(['wrong-status']);
  await setPolicy(team.admin, cluster, { approvers: 1 });
  expect(await statusOf(change)).toBe('approved');
  const { items } = await team.viewer.ok('GET', `${change}/events`);
  expect(items.slice(0, 2).map(({ action }) => action)).toEqual([
    'change.approvals-suffice',
    'change.approval-lapsed',
  ]);
});

it('lets an author approve on a lab cluster, says so on paper, and stops counting it after', async () => {
  const lab = await clusterWith({ selfApproval: true });
  const change = await newDraft(team.reviewer, lab);
  const { json } = await approve(team.reviewer, change, await submit(team.reviewer, change));
  expect(json).toMatchObject({ status: 'approved', revisions: [{ decisions: [{ own: true }] }] });
  expect(await runbook(change)).toMatch(/self-approv/i);

  await setPolicy(team.admin, lab, { selfApproval: false });
  expect(await statusOf(change)).toBe('in-review');
  expect(await runbook(change)).not.toContain('APPROVED');
});

it('has Postgres allow self-approval on that cluster only, and mark it whatever it is told', async () => {
  const approveAsAuthor = ({ change }) =>
    sql(
      process.env.DATABASE_URL,
      `INSERT INTO "Decision" (id, "planRevisionId", digest, "userId", kind, comment, own)
       SELECT gen_random_uuid(), id, digest, "submittedById", 'approve', '', false
       FROM "PlanRevision" WHERE "changeId" = $1 RETURNING own`,
      [change.split('/').at(-1)],
    );
  const inLab = await team.submitted({}, await clusterWith({ selfApproval: true }));
  expect(await approveAsAuthor(inLab)).toEqual([{ own: true }]);
  const elsewhere = await team.submitted({}, await clusterWith({ requireEvidence: true }));
  await expect(approveAsAuthor(elsewhere)).rejects.toThrow(/their own change/);
});
