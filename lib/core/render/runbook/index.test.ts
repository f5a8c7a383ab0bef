import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { add, connection, planFor, playbook, remove, replace, STACKED } from '@/test/plans';
import { asWord, commandLine, sh } from '../../shell';
import { runbookHtml, runbookMarkdown } from '../formats';
import { quorumTimelineSvg } from '../timeline';
import { wrapCommand } from '../wrap-command';

const HOSTILE =
  '</style><script>alert(1)</script> [x](http://example.com) `a` | #\n```sh\nreboot\n```';
const plan = planFor([replace('cp3', 'cp4')]);

test('the Markdown holds every command and diff as planned, in order', () => {
  const [markdown] = runbookMarkdown(plan, { mark: 'APPROVED' }).split('## Backout');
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

test('a blocked plan keeps the mark that says it was replaced', () => {
  expect(runbookHtml(planFor([add('cp4', STACKED)]), { mark: 'SUPERSEDED' })).toContain(
    '<strong>BLOCKED · SUPERSEDED</strong>',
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

const sectionOf = (markdown, heading) =>
  markdown.split(/^## /m).find((section) => section.startsWith(heading));
const printed = (change, cluster, context) =>
  runbookMarkdown(planFor(change, cluster), { mark: 'APPROVED', ...context });

test('class, risk and impact follow from what the steps do', () => {
  const adding = sectionOf(printed([add('w4')]), 'Summary');
  expect(adding).toMatch(/Standard[^]*Low\.[^]*None expected/);
  expect(sectionOf(printed([remove('w1')]), 'Summary')).toMatch(/Medium\.[^]*Pods on w1/);
  expect(sectionOf(printed([replace('cp3', 'cp4')]), 'Summary')).toMatch(
    /Major: etcd membership[^]*High\.[^]*API calls can fail[^]*snapshot of step \d+/,
  );
  const dead = { operations: [replace('cp3', 'cp4')], unreachable: ['cp3'] };
  expect(sectionOf(printed(dead), 'Summary')).toContain('Emergency');
  const unknown = sectionOf(printed({ steps: [{ run: './drain-all.sh' }] }), 'Summary');
  expect(unknown).toMatch(/Unclassified[^]*Unknown\./);
  expect(unknown).not.toContain('None expected');
});

test('the scope gives each moving host its address and rack', () => {
  const vars = { ...connection('w4'), node_labels: { 'example.com/rack': 'r7' } };
  const scope = sectionOf(printed([add('w4', ['worker'], { vars }), remove('w1')]), 'Scope');
  expect(scope).toContain('| w4 | Joins | worker | 198.51.100.4 | r7 |');
  expect(scope).toContain('| w1 | Leaves | worker | 198.51.100.1 | not set |');
});

test('troubleshooting lists only the faults that the plan can meet', () => {
  const adding = sectionOf(printed([add('w4')]), 'Troubleshooting');
  expect(adding).toContain('The join times out');
  expect(adding).not.toMatch(/etcd|evict/);
  expect(sectionOf(printed([replace('cp3', 'cp4')]), 'Troubleshooting')).toContain('unstarted');
});

test('the backout undoes the latest step first, with its command', () => {
  const backout = sectionOf(printed([add('w4'), add('w5')]), 'Backout');
  const removed = [...backout.matchAll(/^ansible-playbook .*remove-node.*"node":"(\w+)"/gm)];
  expect(removed.map(([, host]) => host)).toEqual(['w5', 'w4']);
});

test('self-approval, break-glass and board notes are printed', () => {
  const context = {
    approvals: [{ by: 'Author', at: '2030-01-01T00:00:00Z', own: true }],
    policy: { approvers: 1, selfApproval: true },
    breakGlass: { by: 'On call', at: '2030-01-01T03:00:00Z', reason: 'Nobody answered' },
  };
  const change = { operations: [add('w4')], board: { escalation: 'Platform on call' } };
  const markdown = printed(change, {}, context);
  expect(sectionOf(markdown, 'Summary')).toContain('Author (self-approved)');
  expect(sectionOf(markdown, 'People')).toMatch(/Nobody answered[^]*Platform on call/);
});

test('a window too short for the backout is flagged', () => {
  const window = (end) => ({ start: '2030-07-01T01:00:00Z', end, timeZone: 'UTC' });
  const section = (end) =>
    sectionOf(printed({ operations: [add('w4')], window: window(end) }), 'Window');
  expect(section('2030-07-01T01:10:00Z')).toContain('TIGHT');
  expect(section('2030-07-01T05:00:00Z')).not.toContain('TIGHT');
});

test('a diff longer than a page moves, whole, to the appendix', () => {
  const long = planFor(Array.from({ length: 40 }, (_, index) => add(`w${index + 4}`)));
  const { patch } = long.steps.find(({ kind }) => kind === 'inventory');
  const markdown = runbookMarkdown(long, { mark: 'DRAFT' });
  expect(sectionOf(markdown, 'Appendix')).toContain(patch);
  expect(sectionOf(markdown, 'The change')).not.toContain(patch);
});

test('a playbook that will prompt says so', () => {
  expect(printed({ steps: [playbook('remove-node.yml -e node=w1')] })).toContain('PROMPT');
  expect(printed([remove('w1')])).not.toContain('PROMPT');
});

test('the topology marks who is first, leaving, joining and down', () => {
  const operations = [replace('cp1', 'cp4'), remove('w2')];
  const markdown = runbookMarkdown(planFor({ operations, unreachable: ['cp1'] }), {
    mark: 'DRAFT',
  });
  expect(markdown).toContain(
    '| etcd | cp1 (first, leaving, down), cp2, cp3 | cp2 (first), cp3, cp4 (joining) |',
  );
  expect(markdown).toContain('| w1, w2, w3 (leaving: w2) | w1, w3 |');
});

test('what the evidence showed is not printed as an assumption', () => {
  const assumptions = ['Seen at noon: all is well.', 'Every host is up.'];
  expect(runbookMarkdown({ ...plan, assumptions }, { mark: 'DRAFT' })).toMatch(
    /The evidence shows:\s+- Seen at noon: all is well\.\s+The plan assumes:\s+- Every host is up/,
  );
});

test('a command that undoes a step stands in a box under Backout, and nowhere else', () => {
  const removal = planFor([remove('w1'), replace('cp3', 'cp4')]);
  const [steps, backout] = runbookMarkdown(removal, { mark: 'DRAFT' }).split('## Backout');
  const undone = removal.steps.filter((step) => step.backout.includes(' uncordon '));
  expect(undone).toHaveLength(2);
  for (const step of undone) {
    const number = removal.steps.indexOf(step) + 1;
    const command = step.backout.split('`')[1];
    expect(steps).not.toContain(command);
    expect(backout.split(`Undo step ${number} `)[1]).toContain(`\`\`\`sh\n${command}\n`);
  }
});

test('paper warns of a command that is longer than a page', () => {
  const printed = (lines) =>
    runbookHtml(planFor({ steps: [{ run: 'echo hello\n'.repeat(lines) }] }), { mark: 'DRAFT' });
  expect(printed(70)).toContain('does not fit the page whole');
  expect(printed(50)).not.toContain('does not fit the page whole');
});

test.each([[[add('w4')]], [[replace('cp1', 'cp4')]]])('no field or cell is blank', (change) => {
  const html = runbookHtml(planFor(change), { mark: 'DRAFT' });
  expect(html).toContain('The author has not stated: escalation contacts');
  expect(html).not.toMatch(/<(dd|td)><\/|<\/h2>\s*<\/section>/);
});

test('groups that stay as they are, and a timeline in which nothing happens, are left out', () => {
  const markdown = printed([add('w4')]);
  expect(sectionOf(markdown, 'Scope')).toContain('| kube_node |');
  expect(markdown).not.toMatch(/\| (etcd|kube_control_plane) \||Quorum needs/);
});

test('a rebuilt host’s group is shown, though its list stays the same', () => {
  expect(sectionOf(printed([replace('w3', 'w3')]), 'Scope')).toContain('(joining: w3)');
});

test('a finding is called open only while it is', () => {
  const removal = planFor([remove('w1')]);
  const [{ id }] = removal.findings.filter(({ severity }) => severity === 'acknowledge');
  const acknowledgements = [{ finding: id, by: 'Reviewer', reason: 'It runs no pods' }];
  const findingsIn = (context) =>
    /Findings:\*\* ([^.]*)/.exec(runbookMarkdown(removal, context))[1];
  expect(findingsIn({ mark: 'DRAFT' })).toBe('1 not acknowledged');
  expect(findingsIn({ mark: 'BREAK-GLASS' })).toBe('1 not acknowledged');
  expect(findingsIn({ mark: 'DONE', acknowledgements })).toBe('1 acknowledged');
  const approved = runbookMarkdown(removal, { mark: 'APPROVED', acknowledgements });
  expect(approved).toContain('Acknowledged by Reviewer: It runs no pods');
  expect(approved).not.toMatch(/needs acknowledgement|not acknowledged/i);
});
