import { expect, it } from 'vitest';
import { blockOutput } from '@/test/check-blocks';
import { passingOutput, passUntil, report, SERVER_TEST_VERSION } from '@/test/run-output';
import { REPLACE_CP3 } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();

/** A run at the first checks on a control plane. */
async function atBlock() {
  const { change, plan } = await team.approved({ operations: [REPLACE_CP3] });
  const path = `${change}/run`;
  await team.author.ok('POST', path, { digest: plan.digest });
  const { block } = (await passUntil(team.author, change, plan.steps[3].id)).next;
  const checks = plan.steps.slice(
    3,
    plan.steps.findIndex(({ kind }) => kind !== 'check'),
  );
  expect(block.steps).toEqual(checks.map(({ id }) => id));
  const view = async () => (await team.author.ok('GET', path)).run;
  return {
    path,
    view,
    ids: block.steps,
    good: checks.map((check) => passingOutput(check, SERVER_TEST_VERSION)),
    printed: (outputs) => blockOutput(block.command, outputs),
    paste: (output) => team.author.call('POST', `${path}/checks`, { output }),
    send: (type, fields) =>
      team.author.ok('POST', `${path}/events`, { events: [report(type, fields)] }),
    allAre: (state) => checks.map(() => state),
    states: async () =>
      (await view()).progress.steps.slice(3, 3 + checks.length).map(({ state }) => state),
  };
}

it('judges each check by itself, and takes those that failed again one by one', async () => {
  const { path, view, ids, good, printed, paste, send, states, allAre } = await atBlock();
  await paste(printed(good.with(2, '192.0.2.99\n').with(4, ['Error: unhealthy cluster\n', 1])));
  expect(await states()).toEqual(allAre('passed').with(2, 'failed').with(4, 'unclear'));
  const { next, deviations } = await view();
  expect([next.index, next.block]).toEqual([5, null]);
  expect(deviations.map(({ text }) => text)).toEqual([expect.stringMatching(/^Step 6 failed/)]);
  expect((await paste(printed(good))).codes).toEqual(['out-of-turn']);

  await send('step-finished', { step: ids[2], output: good[2] });
  // The whole block may be run again for one check, which keeps only its own part.
  const { sequence } = await send('step-finished', { step: ids[4], output: printed(good) });
  expect(await states()).toEqual(allAre('passed'));
  expect(await team.viewer.ok('GET', `${path}/events/${sequence}/output`)).toEqual({
    text: good[4],
  });
});

it('records what is whole of a paste that is cut short, and nothing twice', async () => {
  const { view, ids, good, printed, paste, send, states, allAre } = await atBlock();
  expect((await paste(good.join(''))).status).toBe(422);
  await send('paused', {});
  expect((await paste(printed(good))).codes).toEqual(['paused']);
  await send('resumed', {});

  const cut = printed(good.slice(0, 4)).slice(0, -20);
  expect((await paste(cut)).json).toEqual({ unread: ids.slice(3) });
  expect((await paste(cut)).status).toBe(422);
  expect(await states()).toEqual(allAre('pending').fill('passed', 0, 3));
  expect((await view()).next.block.steps).toEqual(ids.slice(3));

  expect((await paste(printed(good))).json).toEqual({ unread: [] });
  const { progress } = await view();
  expect(progress.steps.slice(3, 3 + ids.length)).toMatchObject(
    allAre({ state: 'passed', attempts: 1 }),
  );
});
