import { expect, it, vi } from 'vitest';
import * as z from 'zod';
import { describeError } from './log';

const thrownBy = (work) => {
  try {
    work();
  } catch (error) {
    return error;
  }
};
const named = (name, message) => Object.assign(new Error(message), { name });

it.each([
  ['a parser', thrownBy(() => JSON.parse('hunter2'))],
  ['a schema', thrownBy(() => z.strictObject({}).parse({ hunter2: 1 }))],
  ['Prisma', named('PrismaClientValidationError', 'Invalid call:\n  at password: "hunter2"')],
  ['Postgres', Object.assign(new Error('invalid input syntax: "hunter2"'), { severity: 'ERROR' })],
  ['an address', new Error('cannot reach postgresql://quorate:p@hunter2@192.0.2.1/db')],
  ['a token', new Error(`bad quorate_${'hunter2'.padEnd(43, 'x')}`)],
  ["the server's secret", new Error('key is long-hunter2-secret')],
])('keeps a secret out of the log that comes in an error of %s', (_, error) => {
  vi.stubEnv('QUORATE_SECRET', 'long-hunter2-secret');
  expect(error.message).toContain('hunter2');
  expect(JSON.stringify(describeError(error))).not.toContain('hunter2');
});

it('keeps what finds the fault', () => {
  expect(describeError(new TypeError('x is not a function'))).toMatchObject({
    type: 'TypeError',
    message: 'x is not a function',
    stack: expect.arrayContaining([expect.stringContaining('log.test.ts')]),
  });
  const meta = { driverAdapterError: { cause: { originalCode: '40P01' } } };
  const deadlock = Object.assign(named('PrismaClientKnownRequestError', ''), {
    code: 'P2034',
    meta,
  });
  expect(describeError(deadlock)).toMatchObject({ code: 'P2034', sqlState: '40P01' });
});
