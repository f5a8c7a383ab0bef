import pg from 'pg';
import { describe, expect, it, vi } from 'vitest';
import { journalParts } from '@/lib/contract/journal-parts';
import { journalLine } from '@/lib/core/carry';
import { passingReports, report } from '@/test/run-output';
import { sql } from '@/test/server/database';
import { ADD_WORKER, HOSTS, newDraft, submit } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();
const query = (text) => sql(process.env.DATABASE_URL, text);
const [FIRST, SECOND] = ['first-runner', 'second-runner'];

async function held() {
  const result = await team.approved();
  const runner = await team.author.withToken(['run']);
  const path = `${result.change}/run`;
  await runner.ok('POST', path, { digest: result.plan.digest });
  const lease = (holder, more = {}) =>
    runner.call('PUT', `${path}/lease`, { holder, label: holder, ...more });
  const send = (events, holder = FIRST) =>
    runner.call('POST', `${path}/events`, { holder, events });
  await lease(FIRST);
  return { ...result, path, runner, lease, send };
}
const silence = () => query(`UPDATE "RunLease" SET "seenAt" = now() - interval '2 minutes'`);

/** Each step takes `minutes`, and the last one ended in 2024. */
function reportsOf({ steps }, minutes = 1) {
  return steps.flatMap((step, index) => {
    const at = (count) => new Date(Date.UTC(2024, 0, 1) + count * minutes * 60_000).toISOString();
    const ends = passingReports(step).map((one) => ({ ...one, at: at(index + 1) }));
    return [report('step-started', { step: step.id, at: at(index) }), ...ends];
  });
}
const journalOf = ({ digest }, reports) =>
  [{ journal: 'quorate-run', formatVersion: 1, digest }, ...reports].map(journalLine).join('');
const upload = (change, text) => team.author.call('POST', `${change}/run/journal`, { text });

describe('the lease', () => {
  it('is one runner’s until it is silent and someone takes it over', async () => {
    const { lease, send } = await held();
    expect((await lease(SECOND, { takeOver: true })).codes).toEqual(['lease-held']);
    expect((await send([], SECOND)).codes).toEqual(['lease-lost']);
    await silence();
    expect((await lease(SECOND)).codes).toEqual(['lease-expired']);
    const { json } = await lease(SECOND, { takeOver: true });
    expect(json.events.map(({ event }) => event.type)).toEqual([
      'started',
      'runner-joined',
      'runner-ousted',
      'runner-joined',
    ]);
    expect((await send([report('paused')])).codes).toEqual(['lease-lost']);
  });

  it('goes back to its holder after a silence, and to one of two that ask at once', async () => {
    const { path, runner, lease } = await held();
    await silence();
    expect((await lease(FIRST)).json.lease.alive).toBe(true);
    await runner.ok('POST', `${path}/lease/release`, { holder: FIRST });
    const both = await Promise.all([lease(FIRST), lease(SECOND)]);
    expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
  });

  it('leaves people the pause and the go, and the run once they take it over', async () => {
    const { path, send } = await held();
    const step = 'kubespray-tag';
    const byHand = (type, fields = {}) =>
      team.reviewer.call('POST', `${path}/events`, { events: [report(type, fields)] });
    await send([report('step-started', { step })]);
    expect((await byHand('step-failed', { step, reason: 'No.' })).codes).toEqual(['lease-held']);
    expect((await team.reviewer.call('POST', `${path}/abandon`, { reason: 'No.' })).codes).toEqual([
      'lease-held',
    ]);
    await byHand('paused');
    expect((await send([])).json.status).toBe('paused');
    await silence();
    await team.reviewer.ok('POST', `${path}/lease/release`, { takeOver: true });
    const { run } = await team.viewer.ok('GET', path);
    expect([run.lease, run.progress.steps[0].state]).toEqual([null, 'interrupted']);
  });
});

describe('a runner’s batches', () => {
  it('are stored once, and whole or not at all', async () => {
    const { plan, send } = await held();
    const events = reportsOf(plan).slice(0, 4);
    const [{ json }, twin] = await Promise.all([send(events), send(events)]);
    expect([json.sequence, twin.json.sequence]).toEqual([6, 6]);
    const stray = await send([report('paused'), report('step-started', { step: 'no-such-step' })]);
    expect(stray.text).toContain('This plan has no step');
    expect((await send([{ ...report('paused'), id: events[0].id }])).codes).toEqual(['id-reused']);
    expect((await send([])).json).toMatchObject({ sequence: 6, status: 'running' });
  });

  it('cannot close a run by confirming checks that were never run', async () => {
    const { plan, path, runner, send } = await held();
    await send(plan.steps.map(({ id }) => report('step-confirmed', { step: id })));
    expect((await runner.call('POST', `${path}/close`, { holder: FIRST })).codes).toEqual([
      'steps-left',
    ]);
  });

  it('mask logs, also where a key spans two batches', async () => {
    const { path, send } = await held();
    const texts = [
      'TASK [keys]\n-----BEGIN RSA PRIVATE KEY-----\nMIIEfirst\n',
      'MIIEsecond\n',
      'MIIEthird\n-----END RSA PRIVATE KEY-----\nvault_token=s3cr3tvalue\n',
      'ok: [w3]\n',
    ];
    for (const text of texts) await send([report('log', { step: 'facts', text })]);
    const log = (await team.viewer.ok('GET', `${path}/log`)).chunks
      .map(({ text }) => text)
      .join('');
    expect(log).toMatch(/^TASK \[keys\]\n.*\nok: \[w3\]\n$/s);
    expect(log).not.toMatch(/MIIE|s3cr3t|\u0001/);
  });
});

describe('a journal', () => {
  it('completes a run that began offline, once, and teaches the next estimate', async () => {
    const { cluster, change, plan } = await team.approved();
    const text = journalOf(plan, reportsOf(plan, 37));
    expect((await upload(change, text)).json).toMatchObject({ status: 'closed', torn: false });
    expect((await upload(change, text)).json).toMatchObject({ status: 'closed', added: 0 });
    const { run } = await team.viewer.ok('GET', `${change}/run`);
    expect([run.startedAt, run.outcome]).toEqual(['2024-01-01T00:00:00.000Z', '1 joined']);

    const operations = [{ ...ADD_WORKER, host: 'w4', address: '192.0.2.24' }];
    const next = await submit(team.author, await newDraft(team.author, cluster, { operations }));
    expect(next.steps.find(({ id }) => id === 'join:w4').estimatedMinutes).toBe(37);
  });

  it('leaves a run open where it stops short, and goes on from a longer copy', async () => {
    const { change, plan } = await team.approved();
    const reports = reportsOf(plan);
    const { json } = await upload(change, journalOf(plan, reports.slice(0, 5)).slice(0, -20));
    expect(json).toMatchObject({
      status: 'running',
      added: 4,
      torn: true,
      stillOpen: [{ code: 'steps-left' }],
    });
    expect((await upload(change, journalOf(plan, reports))).json).toMatchObject({
      status: 'closed',
      added: reports.length - 4,
    });
  });

  it('of 14,400 chunks takes no more queries than one of 10', async () => {
    async function queriesFor(chunks) {
      const { change, plan } = await team.approved();
      const [first, ...rest] = reportsOf(plan);
      const log = (_, n) => report('log', { step: first.step, text: `ok: [w3] \0 ${n}\n` });
      const text = journalOf(plan, [first, ...Array.from({ length: chunks }, log), ...rest]);
      const spy = vi.spyOn(pg.Client.prototype, 'query');
      const { json } = await upload(change, text);
      const queries = spy.mock.calls.filter(([query]) => typeof query !== 'string').length;
      spy.mockRestore();
      expect(json).toMatchObject({ added: chunks + rest.length + 1, status: 'closed' });
      const last = (await team.viewer.ok('GET', `${change}/run/log?tail=true`)).chunks.at(-1);
      expect(last.text).toBe(`ok: [w3] \0 ${chunks - 1}\n`);
      return queries;
    }
    const few = await queriesFor(10);
    expect(few).toBeGreaterThan(0);
    expect(await queriesFor(14_400)).toBeLessThanOrEqual(few);
  });

  it('can come in parts, which keep its line numbers and leave closing to the last', async () => {
    const { change, plan } = await team.approved();
    const notes = Array.from({ length: 2_000 }, () => ({ type: 'local-note' }));
    const text = journalOf(plan, [...reportsOf(plan), ...notes, report('note', { text: 'Late.' })]);
    const send = (part, more) =>
      team.author.call('POST', `${change}/run/journal`, { text: part, more });
    const [first, second] = journalParts(text);
    expect((await send(first, true)).json).toMatchObject({ status: 'running', stillOpen: [] });
    const damaged = await send(journalParts(`${text}{\n`)[1], false);
    expect(damaged.text).toContain(`Line ${text.split('\n').length} of the journal is damaged`);
    expect((await send(`${second}{"id`, false)).json).toMatchObject({
      added: 1,
      torn: true,
      status: 'closed',
    });
    expect((await upload(change, text + '\n'.repeat(200_000))).text).toContain('200,000 lines');
  });

  it('is refused for another plan, an unapproved one, and a live runner’s run', async () => {
    const { change, plan } = await team.submitted();
    const reports = reportsOf(plan);
    expect((await upload(change, journalOf(plan, reports))).codes).toEqual(['not-approved']);
    expect((await upload(change, journalOf({ digest: 'other' }, reports))).codes).toEqual([
      'digest-mismatch',
    ]);
    expect((await upload(change, 'PLAY RECAP')).text).toContain('not a run’s journal');
    const busy = await held();
    expect((await upload(busy.change, journalOf(busy.plan, reportsOf(busy.plan)))).codes).toEqual([
      'lease-held',
    ]);
  });

  it('never overwrites an inventory that was imported since', async () => {
    const { cluster, change, plan } = await team.approved();
    const upgraded = { text: `${HOSTS}kube_network_plugin=cilium\n` };
    await team.author.ok('POST', `/clusters/${cluster.id}/revisions`, { upload: upgraded });
    expect((await upload(change, journalOf(plan, reportsOf(plan)))).json.status).toBe('closed');
    const { run } = await team.viewer.ok('GET', `${change}/run`);
    expect(run.events.at(-1).event).toMatchObject({ inventoryKept: true, inventoryRevision: null });
  });
});
