import { expect, test } from 'vitest';
import { bodyOf } from './payload';

test.each([
  ['freeze', 'Started by breaking the glass, in a freeze'],
  [
    'not-approved, after-window',
    'Started by breaking the glass, without approval, after its window',
  ],
])('breaking the glass past %s says only that', (waived, text) => {
  const occurrence = { type: 'change.break-glass', change: null, detail: { waived } };
  expect(JSON.parse(bodyOf(occurrence, 'slack')).text).toBe(text);
});
