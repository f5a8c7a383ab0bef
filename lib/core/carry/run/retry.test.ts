import { describe, expect, it } from 'vitest';
import { add, remove, replace } from '@/test/plans';
import { nodeList, recap, touched } from '@/test/run-output';
import { runOf } from '@/test/runs';
import { deferrableHosts } from './deferral';
import { closeGate } from './gates';
import { retryOffer } from './retry';

const TWENTY = [{ add: { host: 'g[01:20]', roles: ['worker'], vars: { ip: '203.0.113.1' } } }];
const BATCH = ['g02', 'g03', 'g04', 'g05', 'g06', 'g07', 'g08'];
const FATAL = 'TASK [download : Fetch] ***\nfatal: [g05]: FAILED! => {"msg": "timed out"}\n';
const offer = (run) => retryOffer(run.plan, run.progress);
const limit = (run) => /--limit=(\S+)/.exec(run.now().step.command)[1];

function failedBatch(before, rows, cluster = {}) {
  const run = runOf(TWENTY, cluster).passUntil('join:g02');
  run.send('go');
  run.finish(before + recap(touched(run.now().step), rows));
  return run;
}

describe('a retry', () => {
  it('is narrowed to the failed hosts where the others went on, and judged on those', () => {
    const run = failedBatch('', { g05: { ok: 90, failed: 1 }, g07: { ok: 0, unreachable: 1 } });
    expect(offer(run).only).toEqual(['g05', 'g07']);
    run.send('step-started', { only: ['g05', 'g07'] });
    expect(limit(run)).toBe('g05,g07');
    run.finish(recap(['g05', 'g07'], { g07: { ok: 0, unreachable: 1 } }));
    expect(offer(run).only).toEqual(['g07']);
    run.send('step-started', { only: ['g07'] });
    expect(run.finish(recap(['g07'])).state).toBe('passed');
    expect(run.now().step.expectation.ready).toEqual(BATCH);
  });

  it.each([
    ['they got no further', '', 405],
    ['Ansible said that it stopped', `${FATAL}NO MORE HOSTS LEFT ***\n`, 90],
    ['no play follows the failure', FATAL, 90],
  ])('keeps hosts with failed=0 where %s', (_, log, ok) => {
    const run = failedBatch(log, { g05: { ok, failed: 1 } });
    expect(offer(run)).toEqual({
      step: 'join:g02',
      lookFirst: false,
      why: expect.stringContaining('failed=0'),
    });
  });

  it('is narrowed where the log shows a later play', () => {
    const run = failedBatch(`${FATAL}PLAY [Apply resolv.conf] ***\n`, {
      g05: { ok: 405, failed: 1 },
    });
    expect(offer(run).only).toEqual(['g05']);
  });

  it('keeps the download host, and is whole where that one failed', () => {
    const cluster = { vars: { download_run_once: true } };
    const run = failedBatch('', { g05: { ok: 90, failed: 1 }, cp1: { ok: 120 } }, cluster);
    run.send('step-started', { only: offer(run).only });
    expect(limit(run)).toBe('g05,cp1');
    expect(offer(failedBatch('', { cp1: { ok: 9, failed: 1 } }, cluster)).only).toBeUndefined();
  });

  it('includes a host that is missing from the recap', () => {
    const run = runOf(TWENTY).passUntil('join:g02');
    run.finish(recap(BATCH.slice(0, -1), { g05: { ok: 90, failed: 1 } }));
    expect(offer(run).only).toEqual(['g05', 'g08']);
  });

  it('cannot be narrowed further than is offered', () => {
    const run = failedBatch('', { g05: { ok: 405, failed: 1 } });
    run.send('step-started', { only: ['g05'] });
    expect(limit(run)).toBe(BATCH.join());
    expect(run.finish(recap(['g05'])).state).toBe('unclear');
  });

  it.each([
    [[replace('cp3', 'cp4')], 'etcd:cp4', true],
    [[replace('cp3', 'cp4')], 'remove:cp3', true],
    [[remove('w2'), remove('w3')], 'remove:w2', true],
    [[replace('cp3', 'cp4')], 'reconcile', false],
    [TWENTY, 'facts', false],
  ])('is never narrowed for %j at %s', (operations, id, lookFirst) => {
    const run = runOf(operations).passUntil(id);
    const hosts = touched(run.now().step);
    run.finish(recap(hosts, { [hosts.at(-1)]: { ok: 1, failed: 1 } }));
    expect(offer(run)).toEqual({ step: id, lookFirst, why: expect.any(String) });
  });

  it('goes back to the join for the Nodes that are not Ready', () => {
    const run = runOf(TWENTY).passUntil('ready:g02');
    run.finish(nodeList(BATCH.slice(2), ['g03']));
    expect(offer(run)).toMatchObject({ step: 'join:g02', only: ['g02', 'g03'] });
  });
});

describe('a deferral', () => {
  const defer = (run, hosts) => run.send('hosts-deferred', { hosts, reason: 'No link.' });

  it('takes the hosts out of the inventory and of every later command', () => {
    const run = failedBatch('', { g05: { ok: 90, failed: 1 } });
    defer(run, ['g05', 'g12']);
    expect(run.now()).toMatchObject({
      number: null,
      step: { patch: expect.stringContaining('-g12 ip=') },
    });
    run.send('step-confirmed');
    expect(run.now().step.id).toBe('ready:g02');
    const ahead = run.progress.steps.slice(run.progress.current).map(({ step }) => step.command);
    expect(ahead.join('\n')).not.toMatch(/g05|g12/);

    run.passUntil('nodes:post-check');
    const { ready } = run.now().step.expectation;
    expect(run.now().step.command).toContain('end of output');
    expect(run.finish(nodeList(ready, ['g05'])).state).toBe('failed');
    run.pass();
    expect([ready.length, closeGate(run.progress)]).toEqual([24, []]);
  });

  it('leaves a batch to be run again where its other hosts were stopped', () => {
    const run = failedBatch(FATAL, { g05: { failed: 1 } });
    defer(run, ['g05']);
    run.send('step-confirmed');
    expect([run.now().state, limit(run)]).toEqual(['pending', 'g02,g03,g04,g06,g07,g08']);
  });

  it('never leaves a limit that is empty, or holds only the download host', () => {
    const run = runOf(TWENTY, { vars: { download_run_once: true } }).passUntil('join:g16');
    defer(run, ['g16', 'g17', 'g18', 'g19', 'g20']);
    run.send('step-confirmed');
    expect(run.now().step.id).toBe('nodes:post-check');
  });

  it('is not for the canary while others wait on its result', () => {
    const run = runOf(TWENTY).passUntil('fit:g01');
    expect(() => defer(run, ['g01'])).toThrow('canary');
    defer(run, ['g02']);
    expect(run.progress.deferred).toEqual(['g02']);
  });

  it('hands the hold of an emptied batch to the next one', () => {
    const run = runOf(TWENTY).passUntil('join:g02');
    defer(run, BATCH);
    run.send('step-confirmed');
    expect(run.now()).toMatchObject({
      awaitsGo: true,
      step: { id: 'join:g09', hold: expect.stringContaining('canary') },
    });
  });

  it('is only for new workers, and not while an approved edit is still to come', () => {
    const run = runOf([replace('w1', 'w4'), add('w5')]).passUntil('join:w4');
    expect(deferrableHosts(run.plan, run.progress)).toEqual([]);
    const member = runOf([add('cp4', ['control-plane']), add('w4')]).passUntil('join:w4');
    expect(deferrableHosts(member.plan, member.progress)).toEqual(['w4']);
    expect(() => defer(member, ['cp4'])).toThrow('cp4 cannot be deferred');
  });
});
