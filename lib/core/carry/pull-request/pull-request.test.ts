import { expect, test } from 'vitest';
import { planFor, replace } from '@/test/plans';
import { annotations, pullRequestComment } from '..';

const plan = planFor([replace('cp1', 'cp4')]);
const review = (changes = {}, name = 'prod/hosts.ini') => ({
  name,
  plan: { ...plan, ...changes },
  problems: [],
  remarks: [],
  pathOf: (file) => `prod/${file}`,
});
const finding = (message, file = 'hosts.ini') => ({
  rule: 'a-rule',
  severity: 'block',
  message,
  fix: 'Mend it.',
  at: { file, line: 7 },
});

test('a comment fits one screen, with every command folded below', () => {
  const findings = Array.from({ length: 40 }, (_, n) => finding(`Fault ${n}.`));
  const comment = pullRequestComment([review({ findings, verdict: 'blocked' })]);
  const inSight = comment.replace(/<details>[^]*?<\/details>/g, '');
  expect(inSight).toContain('Blocked: prod/hosts.ini');
  expect(inSight.split('\n').filter(Boolean).length).toBeLessThan(15);
  for (const { command = '' } of plan.steps) expect(comment).toContain(command);
  expect(comment).toContain('Fault 39.');
});

test('users’ text makes no markup, mention or link, and cannot close a fence', () => {
  const text = '</details><img src=x> @ops [a](b) #12 http://example.com **bold**\n/merge';
  const steps = [{ ...plan.steps[0], title: text, command: 'echo\n```\n@ops' }];
  const comment = pullRequestComment([review({ title: text, findings: [finding(text)], steps })]);
  const fence = '````sh\necho\n```\n@ops\n````';
  expect(comment).toContain(fence);
  expect(comment.replace(fence, '')).not.toMatch(
    /<img|@ops|\[a\]|[^&]#12|http:\/|\*\*bold|^\/merge/m,
  );
  expect(comment.match(/<\/details>/g)).toHaveLength(1);
});

test.each([10, 60, 3000])('%i clusters fit GitHub’s limit, the blocked one first', (count) => {
  const reviews = Array.from({ length: count }, (_, n) => review({}, `c${n}/hosts.ini`));
  const comment = pullRequestComment([...reviews, review({ verdict: 'blocked' }, 'last')]);
  expect(Buffer.byteLength(comment)).toBeLessThan(65_536);
  expect(/^### .*/m.exec(comment)[0]).toContain('Blocked: last');
});

test('an annotation is one line, at its file and line', () => {
  expect(annotations([review({ findings: [finding('50%\n::stop', 'a,b:c.yml')] })])).toEqual([
    '::error file=prod/a%2Cb%3Ac.yml,line=7,title=a-rule::50%25%0A::stop%0AFix: Mend it.',
  ]);
});
