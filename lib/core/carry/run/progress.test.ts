import { describe, expect, it } from 'vitest';
import { add, replace } from '@/test/plans';
import { memberList, nodeList, recap, touched } from '@/test/run-output';
import { runOf } from '@/test/runs';
import { deviations } from './deviations';
import { closeGate, reportGate } from './gates';
import { editCommand, minutesLeft, stepWarnings, timelinePosition } from './guidance';
import { runProgress } from './progress';

const codes = (run, report) => reportGate(run, report, 'operator').map(({ code }) => code);

describe('progress', () => {
  it('is the same whether it is kept up or replayed', () => {
    const run = runOf([replace('cp1', 'cp4')]).passUntil();
    expect(
      runProgress(
        run.plan,
        run.events.map(({ event }) => event),
      ),
    ).toEqual(run.progress);
    expect([closeGate(run.progress), minutesLeft(run.progress)]).toEqual([[], 0]);
    expect(run.progress.inventoryChecksum).toBe(run.plan.inventory.finalChecksum);
  });

  it.each([
    ['nothing', ''],
    ['an error', 'The connection to the server was refused'],
    ['another command’s output', 'version: 2.30.0'],
  ])('stops at a check that is given %s, whoever confirms it', (_, output) => {
    const run = runOf([add('w4')]).passUntil('ready:w4');
    run.finish(output);
    run.send('step-confirmed');
    run.send('step-skipped');
    expect([run.now().step.id, run.now().state]).toEqual(['ready:w4', 'unclear']);
  });

  it('leaves a check to a person where the inventory gives no address to compare', () => {
    const hostVars = { cp2: { ip: undefined, ansible_host: 'cp2.example.com' } };
    const run = runOf([add('w4', ['calico-rr'])], { hostVars }).passUntil('members:main');
    const members = [1, 2, 3].map((n) => ({ host: `cp${n}`, address: `192.0.2.1${n}` }));
    expect(run.finish(memberList(members.slice(1))).state).toBe('failed');
    expect(run.finish(memberList(members)).state).toBe('to-confirm');
  });

  it('does not take the recap of every host for that of a limited run', () => {
    const run = runOf([add('w4')]).passUntil('facts');
    const everyHost = recap(touched(run.now().step));
    expect([run.finish(everyHost).state, run.finish(everyHost).state]).toEqual([
      'passed',
      'unclear',
    ]);
  });

  it('calls a clean removal done and never passed', () => {
    const run = runOf([replace('cp3', 'cp4')]).passUntil('remove:cp3');
    expect(run.pass().state).toBe('done');
  });

  it('judges a command by its exit status, or by an error on its last line', () => {
    const run = runOf([replace('cp3', 'cp4')]).passUntil('drain:cp3');
    expect(run.finish('', { exitCode: 1 }).state).toBe('failed');
    expect(run.finish('evicting pod a\nerror: unable to drain node "cp3"').state).toBe('failed');
    expect(
      run.finish('error when evicting pods/"a" (will retry after 5s)\nnode/cp3 drained').state,
    ).toBe('to-confirm');
  });

  it('judges an edit by its checksum', () => {
    const run = runOf([add('w4')]).passUntil('list:w4');
    const { checksum } = run.now().step;
    expect(run.finish('', { checksum: run.plan.inventory.checksum }).state).toBe('failed');
    expect(run.finish(`${'0'.repeat(64)}  hosts.ini`).state).toBe('failed');
    expect(run.finish('', { checksum }).state).toBe('passed');
  });

  it('runs the checks again after the step before them is repeated', () => {
    const run = runOf([replace('cp3', 'cp4')]).passUntil('ready:cp4');
    run.finish(nodeList([], ['cp4']));
    expect(codes(run, { type: 'step-started', step: 'snapshot' })).toEqual(['out-of-turn']);
    expect(codes(run, { type: 'step-started', step: 'join:cp4' })).toEqual([]);
    run.send('step-started', { step: 'join:cp4' });
    run.pass();
    expect(run.now()).toMatchObject({
      state: 'pending',
      step: { expectation: { type: 'nodes' } },
    });
  });

  it('refuses an override of what was never tried', () => {
    const run = runOf([add('w4')]);
    expect(codes(run, { type: 'step-overridden', step: 'kubespray-tag' })).toEqual(['not-tried']);
  });
});

describe('guidance', () => {
  it('follows the timeline', () => {
    const run = runOf([replace('cp3', 'cp4')]).passUntil('etcd:cp4');
    const voters = () =>
      run.plan.timeline[timelinePosition(run.plan, run.progress).index].voters.length;
    expect([voters(), run.passUntil('remove:cp3') && voters()]).toEqual([3, 4]);
  });

  it('warns a limited run once the cached facts have expired', () => {
    const run = runOf([add('w4')]).passUntil('join:w4');
    const after = (hours) =>
      stepWarnings(run.plan, run.progress, new Date(Date.now() + hours * 3_600_000).toISOString());
    expect([after(1), after(24)]).toEqual([[], [expect.stringContaining('facts.yml')]]);
  });

  it('puts into a command only a patch that survives a terminal', () => {
    const { plan } = runOf([add('w4')]);
    const step = plan.steps.find(({ kind }) => kind === 'inventory');
    const checksum = 'sha256sum inventory/prod/hosts.ini';
    expect(editCommand(plan, step)).toBe(
      `git -C inventory/prod apply <<'END_OF_PATCH' && ${checksum}\n${step.patch}END_OF_PATCH`,
    );
    for (const odd of [{ masked: true }, { patch: '+w4\r\n' }, { patch: '+w4\tip=x\n' }])
      expect(editCommand(plan, { ...step, ...odd })).toBe(checksum);
  });
});

describe('deviations', () => {
  it('are none for a run that went as approved', () => {
    const run = runOf([replace('cp1', 'cp4')]).passUntil();
    expect(deviations(run.plan, run.events)).toEqual([]);
  });

  it('name what a runner did out of turn, without a go or after the window', () => {
    const window = { start: '2024-01-01T00:00:00Z', end: '2024-01-01T04:00:00Z', timeZone: 'UTC' };
    const run = runOf({ window, operations: [replace('cp3', 'cp4')] });
    run.send('step-started', { step: 'etcd:cp4' }, { source: 'runner' });
    expect(deviations(run.plan, run.events).map(({ text }) => text.replace(/\d+/, 'N'))).toEqual([
      'The work went on past the end of the window.',
      'Step N was run without a go.',
      'Step N was run before step 1 was finished.',
    ]);
  });
});
