import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { add, planFor, replace, STACKED } from '@/test/plans';
import { quorumTimelineSvg, runbookHtml, runbookMarkdown } from './index';
import { asWord, commandLine, sh } from './shell';
import { wrapCommand } from './wrap-command';

const HOSTILE =
  '</style><script>alert(1)</script> [x](http://example.com) `a` | #\n```sh\nreboot\n```';
const plan = planFor([replace('cp3', 'cp4')]);

test('the Markdown holds every command and diff as planned, in order', () => {
  const markdown = runbookMarkdown(plan, { mark: 'APPROVED' });
  const blocks = [...markdown.matchAll(/^```\w+\n([^]*?)\n```$/gm)].map(([, text]) => text);
  const actions = plan.steps.flatMap(
    (step) => step.command ?? step.patch?.replace(/\n$/, '') ?? [],
  );
  expect(blocks).toEqual(actions);
  expect(markdown.match(/POINT OF NO RETURN/g)).toHaveLength(1);
});

test('user text stays text in both formats', () => {
  const change = { title: HOSTILE, description: HOSTILE, steps: [{ manual: HOSTILE }] };
  const context = { mark: 'DRAFT', cluster: HOSTILE, author: HOSTILE };
  const html = runbookHtml(planFor(change), context);
  expect(html).not.toContain('<script');
  expect(html.match(/<\/style>/g)).toHaveLength(1);
  const markdown = runbookMarkdown(planFor(change), context);
  expect(markdown).not.toMatch(/^(> )?```|(?<!\\)<script|(?<!\\)\[x/m);
});

test('a command cannot close its code fence', () => {
  expect(
    runbookMarkdown(planFor({ steps: [{ run: "echo '\n```\nx'" }] }), { mark: 'DRAFT' }),
  ).toContain('````sh\n');
});

test('the HTML needs nothing from outside', () => {
  expect(runbookHtml(plan, { mark: 'DRAFT' })).not.toMatch(
    /<(script|link|img)|url\(|@import|\s(src|href)=/,
  );
});

test('a blocked plan says so whatever its mark', () => {
  expect(runbookMarkdown(planFor([add('cp4', STACKED)]), { mark: 'APPROVED' })).toContain(
    'Do not run this plan',
  );
});

test('the window is printed in its own time zone', () => {
  const window = {
    start: '2030-07-01T01:00:00Z',
    end: '2030-07-01T03:30:00Z',
    timeZone: 'Asia/Seoul',
  };
  const markdown = runbookMarkdown(planFor({ operations: [add('w4')], window }), { mark: 'DRAFT' });
  expect(markdown).toContain('2030-07-01 10:00 to 2030-07-01 12:30 (Asia/Seoul)');
});

test('the timeline has a lane for each member and marks the point of no return', () => {
  const svg = quorumTimelineSvg(plan);
  for (const host of ['cp1', 'cp2', 'cp3', 'cp4']) expect(svg).toContain(`>${host}</text>`);
  expect(svg).toContain(
    `point of no return: step ${plan.steps.findIndex(({ id }) => id === 'remove:cp3') + 1}`,
  );
});

test.skipIf(process.platform === 'win32')(
  'quoted, nested and wrapped words reach a real shell unchanged',
  () => {
    const word = fc.string({ unit: fc.constantFrom(...'ab ,\'"\\$!*;&|()=-\n한'), maxLength: 30 });
    for (const words of fc.sample(fc.array(word, { minLength: 1, maxLength: 6 }), {
      seed: 1,
      numRuns: 60,
    })) {
      const direct = sh`printf '%s\\0' ${words}`;
      for (const command of [
        direct.text,
        wrapCommand(direct.text, 24),
        sh`sh -c ${asWord(direct)}`.text,
      ]) {
        expect(execFileSync('sh', ['-c', command], { encoding: 'utf8' }), commandLine(words)).toBe(
          words.map((one) => `${one}\0`).join(''),
        );
      }
    }
  },
);
