import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { sql } from '@/test/server/database';
import {
  ADD_WORKER,
  HOSTS,
  REPLACE_CP3,
  approvalOf,
  newCluster,
  newDraft,
  settingsOf,
  submit,
} from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();
const FOURTH_MEMBER = { operations: [{ ...ADD_WORKER, roles: ['etcd'] }] };
const DEAD_WORKER = { unreachable: ['w2'], operations: [{ key: 'r', type: 'remove', host: 'w2' }] };

const approve = (change, plan, reviewer = team.reviewer) =>
  reviewer.call('POST', `${change}/decisions`, approvalOf(plan));
const markDone = (change, { digest }) => team.author.call('POST', `${change}/done`, { digest });
const runbook = (change, revision = 1) =>
  team.viewer.ok('GET', `${change}/revisions/${revision}/runbook?format=markdown`);
const statuses = async (calls) => (await Promise.all(calls)).map(({ status }) => status).sort();

async function retitle(editor, change, title) {
  const { version, draft } = await editor.ok('GET', `${change}/draft`);
  await editor.ok('PUT', `${change}/draft`, { version, draft: { ...draft, title } });
}

describe('approval', () => {
  it('is refused to whoever wrote, edited or submitted the change', async () => {
    const submitter = await team.admin.addUser('reviewer', 'submitter');
    const change = await newDraft(team.admin, await newCluster(team.author));
    await retitle(team.reviewer, change, 'Edited by a reviewer');
    const plan = await submit(submitter, change);
    for (const editor of [team.admin, team.reviewer, submitter]) {
      expect((await approve(change, plan, editor)).codes).toEqual(['own-change']);
    }
  });

  it('is refused for a blocked plan, and for another digest', async () => {
    const { change, plan } = await team.submitted(FOURTH_MEMBER);
    expect(plan.findings.map(({ rule }) => rule)).toContain('etcd-odd-count');
    expect((await approve(change, { ...plan, digest: 'sha256:0' })).codes).toEqual([
      'digest-mismatch',
      'blocked',
    ]);
  });

  it('needs a reason for each finding to acknowledge, which the runbook then prints', async () => {
    const { change, plan } = await team.submitted(DEAD_WORKER);
    expect(plan.verdict).toBe('needs-acknowledgement');
    expect((await approve(change, { ...plan, findings: [] })).codes).toContain('unacknowledged');
    expect((await approve(change, plan)).json.status).toBe('approved');
    expect(await runbook(change)).toMatch(/APPROVED[^]*Accepted for this test/);
    const sheet = await team.viewer.ok('GET', `${change}/revisions/1/runbook?format=sheet`);
    expect(sheet).toMatch(/Operator’s sheet · CHG-\d+[^]*APPROVED[^]*ansible-playbook/);
  });

  it('lapses with an edit, while the old revision stays as it was', async () => {
    const { change, plan } = await team.approved();
    expect(
      (await team.author.call('PUT', `${change}/draft`, { version: 1, draft: {} })).codes,
    ).toEqual(['wrong-status']);

    await team.author.ok('POST', `${change}/reopen`);
    await retitle(team.author, change, 'Second thoughts');
    const second = await submit(team.author, change);

    const { revisions } = await team.viewer.ok('GET', change);
    expect(revisions.map(({ number, decisions }) => [number, decisions.length])).toEqual([
      [2, 0],
      [1, 1],
    ]);
    expect((await markDone(change, second)).codes).toEqual(['wrong-status']);
    expect((await approve(change, plan)).codes).toEqual(['digest-mismatch']);
    expect(await team.viewer.ok('GET', `${change}/revisions/1/plan`)).toEqual(plan);
    expect(await runbook(change)).toContain('SUPERSEDED');
  });

  it('can be withdrawn by requesting changes, with a comment', async () => {
    const { change, plan } = await team.approved();
    const request = { kind: 'request-changes', digest: plan.digest };
    expect((await team.reviewer.call('POST', `${change}/decisions`, request)).status).toBe(422);
    await team.reviewer.ok('POST', `${change}/decisions`, { ...request, comment: 'Wrong rack.' });
    expect((await markDone(change, plan)).codes).toEqual(['wrong-status']);
    expect(await runbook(change)).not.toContain('APPROVED');
  });
});

describe('a plan whose cluster has moved on', () => {
  it('cannot be approved after a new tag, until it is planned again', async () => {
    const { cluster, change, plan } = await team.submitted();
    await team.author.ok('PUT', `/clusters/${cluster.id}`, settingsOf(cluster.name, 'v2.31.0'));
    expect((await approve(change, plan)).codes).toEqual(['tag-changed']);

    await team.author.ok('POST', `${change}/reopen`);
    expect((await approve(change, await submit(team.author, change))).status).toBe(200);
  });

  it('cannot be marked done after a new import, and no longer prints as approved', async () => {
    const { cluster, change, plan } = await team.approved();
    await team.author.ok('POST', `/clusters/${cluster.id}/revisions`, {
      upload: { text: `${HOSTS}kubelet_max_pods=70\n` },
    });
    expect((await markDone(change, plan)).codes).toEqual(['inventory-changed']);
    const { items } = await team.viewer.ok('GET', `/changes?cluster=${cluster.id}`);
    expect(items).toMatchObject([{ stale: [{ code: 'inventory-changed' }] }]);
    expect(await runbook(change)).toContain('SUPERSEDED');
  });

  it('is not submitted in place of the plan that its author saw', async () => {
    const change = await newDraft(team.author, await newCluster(team.author));
    const reply = await team.author.call('POST', `${change}/submit`, {
      version: 1,
      digest: 'sha256:0',
    });
    expect(reply.codes).toEqual(['digest-mismatch']);
  });
});

describe('marking done', () => {
  it('moves the inventory and etcd membership to the end state, and leaves a trail', async () => {
    const { cluster, change, plan } = await team.approved({ operations: [REPLACE_CP3] });
    await markDone(change, plan);

    const path = `/clusters/${cluster.id}`;
    expect((await team.viewer.ok('GET', `${path}/revisions/2`)).checksum).toBe(
      plan.inventory.finalChecksum,
    );
    const { members } = await team.viewer.ok('GET', `${path}/etcd-members`);
    expect(
      members.map(({ host, joined, left }) => [host, joined.revision, left?.revision]),
    ).toEqual([
      ['cp1', 1, undefined],
      ['cp2', 1, undefined],
      ['cp4', 2, undefined],
      ['cp3', 1, 2],
    ]);
    const { items } = await team.viewer.ok('GET', `${change}/events`);
    expect(items.map(({ action, actor }) => `${action} by ${actor.name}`).reverse()).toEqual([
      'change.created by Test author',
      'change.submitted by Test author',
      'change.approved by Test reviewer',
      'change.done by Test author',
    ]);
  });

  it('records a rebuilt machine as a member that left and one that joined', async () => {
    const rebuild = { ...REPLACE_CP3, with: 'cp3', address: '' };
    const { cluster, change, plan } = await team.approved({ operations: [rebuild] });
    await markDone(change, plan);
    const { members } = await team.viewer.ok('GET', `/clusters/${cluster.id}/etcd-members`);
    expect(members.filter(({ host }) => host === 'cp3').map(({ left }) => left?.revision)).toEqual([
      undefined,
      2,
    ]);
  });

  it('happens once among simultaneous requests', async () => {
    const { cluster, change, plan } = await team.approved();
    const calls = Array.from({ length: 8 }, () => markDone(change, plan));
    expect(await statuses(calls)).toEqual([200, ...Array(7).fill(409)]);
    expect((await team.viewer.ok('GET', `/clusters/${cluster.id}`)).revision).toBe(2);
  });

  it('lets one of two changes from the same inventory through', async () => {
    const first = await team.approved();
    const second = await team.approved({ operations: [REPLACE_CP3] }, first.cluster);
    expect(
      await statuses([first, second].map(({ change, plan }) => markDone(change, plan))),
    ).toEqual([200, 409]);
  });
});

it('makes one revision of simultaneous submissions, and no approved draft of a race', async () => {
  const change = await newDraft(team.author, await newCluster(team.author));
  const submissions = Array.from({ length: 4 }, () =>
    team.author.call('POST', `${change}/submit`, { version: 1 }),
  );
  expect(await statuses(submissions)).toEqual([200, 409, 409, 409]);

  const plan = await team.viewer.ok('GET', `${change}/revisions/1/plan`);
  await Promise.all([
    approve(change, plan),
    team.author.ok('POST', `${change}/reopen`),
    approve(change, plan, team.admin),
  ]);
  const { status, revisions } = await team.viewer.ok('GET', change);
  expect(status).toBe('draft');
  expect(revisions[0].decisions.length).toBeLessThanOrEqual(1);
});

it('gives the inventory as it is after any step', async () => {
  const { change, plan } = await team.submitted({ operations: [REPLACE_CP3] });
  const controlPlanesAfter = async ({ id }) => {
    const { bytes } = await team.author.call(
      'GET',
      `${change}/revisions/1/inventory?step=${encodeURIComponent(id)}`,
    );
    return strFromU8(unzipSync(new Uint8Array(bytes))['inventory.ini'])
      .match(/^cp\d/gm)
      .join(' ');
  };
  const states = new Set(await Promise.all(plan.steps.map(controlPlanesAfter)));
  expect([...states]).toEqual(['cp1 cp2 cp3', 'cp1 cp2 cp3 cp4', 'cp1 cp2 cp4']);
});

it('has Postgres itself refuse a rewritten record and a forbidden approval', async () => {
  const run = (text, values?) => sql(process.env.DATABASE_URL, text, values);
  const approveAs = (name, { digest }) =>
    run(
      `INSERT INTO "Decision" (id, "planRevisionId", digest, "userId", kind, comment)
       SELECT gen_random_uuid(), p.id, p.digest, u.id, 'approve', '' FROM "PlanRevision" p, "User" u
       WHERE p.digest = $1 AND u.name = $2`,
      [digest, name],
    );
  const sound = await team.submitted({ title: 'Sound' });
  await expect(approveAs('Test author', sound.plan)).rejects.toThrow(/their own change/);
  await expect(
    approveAs('Test reviewer', (await team.submitted(FOURTH_MEMBER)).plan),
  ).rejects.toThrow(/blocked plan/);

  await team.author.ok('POST', `${sound.change}/cancel`);
  for (const statement of [
    'DELETE FROM "AuditEvent"',
    `UPDATE "PlanRevision" SET text = ''`,
    `UPDATE "Change" SET status = 'draft' WHERE title = 'Sound'`,
  ]) {
    await expect(run(statement)).rejects.toThrow(/append-only/);
  }
});
