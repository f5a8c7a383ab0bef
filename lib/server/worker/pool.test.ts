import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { WorkerPool } from './pool';
import { subjectOf } from './requests';

const folder = mkdtempSync(join(tmpdir(), 'quorate-worker-'));
const file = join(folder, 'worker.cjs');
writeFileSync(
  file,
  `process.on('message', ({ job, args }) => {
    process.send({ type: 'started' });
    process.send({ type: 'progress', stage: job });
    if (job === 'spin') for (;;);
    if (job === 'grow') for (const kept = []; ; ) kept.push(Array(1e6).fill(kept));
    if (job === 'crash') process.exit(3);
    if (job === 'echo') process.send({ type: 'done', outcome: { value: args[0] } });
  });`,
);
afterAll(() => rmSync(folder, { recursive: true }));

function poolWith(budget = {}) {
  const pool = new WorkerPool(file, { seconds: 170, megabytes: 32, ...budget });
  onTestFinished(() => pool.stop());
  const run = (job: string, subject = job) =>
    pool.run({ job, subject, args: [new Map([[1, 2]])], sender: subject });
  return { pool, run };
}

const ECHOED = { value: new Map([[1, 2]]) };
const naming = (limit: string) => ({ problems: [{ cause: expect.stringContaining(limit) }] });

test('a task that outgrows its memory or crashes fails alone', async () => {
  const { run } = poolWith();
  expect(await Promise.all([run('grow'), run('crash'), run('echo')])).toEqual([
    naming('limit of 32 MB of memory'),
    { failure: 'The worker ended with 3.' },
    ECHOED,
  ]);
});

test('a task that never ends is stopped', async () => {
  expect(await poolWith({ seconds: 0.5 }).run('spin')).toEqual(naming('limit of 0.5 seconds'));
});

test('long tasks of one subject take two workers, and others are served beside them', async () => {
  const { pool, run } = poolWith();
  for (let count = 0; count < 20; count++) void run('wait');
  await expect.poll(() => pool.stages('wait'), { timeout: 60_000 }).toEqual(['wait', 'wait']);
  expect(await run('echo')).toEqual(ECHOED);
  expect([pool.stages('wait').length, pool.stages('someone else')]).toEqual([2, []]);
});

test.each([
  ['POST /clusters', 'clusters'],
  ['POST /import-previews', 'import-previews'],
  ['PUT /clusters/a', 'a'],
  ['GET /clusters/a/variables?host=b', 'a'],
  ['GET /changes/a/draft/check', 'a'],
  ['POST /changes/a/run', 'a'],
  ['POST /changes/a/run/journal', 'a'],
  ['GET /clusters', undefined],
  ['GET /changes/a/run', undefined],
  ['POST /changes/a/run/events', undefined],
  ['POST /session', undefined],
])('%s is about %s', (request, subject) => {
  const [method, path] = request.split(' ');
  expect(subjectOf({ method, url: `http://127.0.0.1/api/v1${path}` })).toBe(subject);
});
