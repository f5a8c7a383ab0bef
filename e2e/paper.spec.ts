// Prints runbooks and sheets to PDF in Chromium, and reads the pages back.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { pagesOf, WITHOUT_POPPLER } from './support/pdf';

const HAS_CJK_FONT = /\S/.test(
  spawnSync('fc-list', [':lang=ko'], { encoding: 'utf8' }).stdout ?? '',
);
const TITLE = 'cp1 교체 と GPU ノードの追加';
const PAPERS = ['runbook', 'sheet'];
const NEARLY_EMPTY_LINES = 15;

test.skip(...WITHOUT_POPPLER);

const at = (number) => ({ ansible_host: `192.0.2.${number}`, ip: `192.0.2.${number}` });
const hostLine = (name, number) => `${name} ansible_host=192.0.2.${number} ip=192.0.2.${number}`;
const HOSTS = [
  '[all]',
  ...[1, 2, 3].map((number) => hostLine(`cp${number}`, 10 + number)),
  ...[1, 2, 3].map((number) => hostLine(`w${number}`, 20 + number)),
  '\n[kube_control_plane]\ncp1\ncp2\ncp3',
  '\n[etcd]\ncp1\ncp2\ncp3',
  '\n[kube_node]\nw1\nw2\nw3',
  '\n[all:vars]\nkube_version=1.34.3\nansible_become_password=never-on-paper\n',
].join('\n');
const REPLACE_CP1 = { replace: { host: 'cp1', with: 'cp4', vars: at(14) } };
const ADD_W4 = { add: { host: 'w4', roles: ['worker'], vars: at(24) } };
const ADD_GPUS = { add: { host: 'gpu[01:60]', roles: ['worker'], vars: at(101) } };

function planIn(testInfo, change) {
  const path = (name) => testInfo.outputPath(name);
  const whole = {
    title: TITLE,
    description: 'cp1 goes out of warranty. 保守期限が切れます。',
    window: { start: '2030-03-02T21:00:00Z', end: '2030-03-03T05:00:00Z', timeZone: 'Asia/Seoul' },
    ...change,
  };
  mkdirSync(path('prod'), { recursive: true });
  writeFileSync(path('prod/hosts.ini'), HOSTS);
  writeFileSync(path('change.json'), JSON.stringify(whole));
  execFileSync(process.execPath, [
    ...['bin/quorate.js', 'plan', path('prod/hosts.ini'), '--kubespray', 'v2.30.0'],
    ...['--change', path('change.json'), '--out', path('out')],
    ...['--inventory-path', 'inventory/prod/hosts.ini'],
  ]);
  return JSON.parse(readFileSync(path('out/plan.json'), 'utf8'));
}

async function print(page, testInfo, paper, format = 'A4') {
  await page.setContent(readFileSync(testInfo.outputPath(`out/${paper}.html`), 'utf8'));
  return pagesOf(await page.pdf({ format, path: testInfo.outputPath(`${paper}-${format}.pdf`) }));
}

/** The command as bash understands it. Defining a function parses it and runs nothing. */
function parsed(command) {
  const definition = execFileSync('bash', ['-c', `step() {\n${command}\n}\ndeclare -f step`], {
    encoding: 'utf8',
  });
  // A break inside quotes closes and reopens them.
  return definition.replaceAll("''", '');
}

const linesOf = (text) =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

/** A step's lines up to its expected result, if they are on one page. A repeat has none. */
function linesOfStep(pages, number) {
  const step = new RegExp(`^ *${number}\\. [^]*?(?=^ *Expect:)`, 'm');
  const text = pages.map((one) => step.exec(one)?.[0]).find(Boolean);
  return text?.split('\n').filter(Boolean);
}

/** Untrimmed: an indent that came with the copy would split a wrapped word. */
function commandIn(lines, { command }) {
  const first = lines.findIndex((line) => line.startsWith(command.split(/\s/)[0]));
  return lines.slice(first).join('\n');
}

for (const [name, operation, most] of [
  ['a new worker', ADD_W4, { sheet: 2, runbook: 5 }],
  ['a control plane replacement', REPLACE_CP1, { sheet: 5, runbook: 10 }],
]) {
  test(`${name} takes ${most.sheet} and ${most.runbook} pages at most`, async ({
    page,
  }, testInfo) => {
    const plan = planIn(testInfo, { operations: [operation] });
    for (const paper of PAPERS) {
      const pages = await print(page, testInfo, paper);
      expect(pages.length, paper).toBeLessThanOrEqual(most[paper]);
      for (const one of pages) expect(linesOf(one).length, one).toBeGreaterThan(NEARLY_EMPTY_LINES);
      if (paper === 'sheet') expect(pages[0]).toContain(plan.steps[0].command);
    }
  });
}

for (const format of ['A4', 'Letter']) {
  test(`on ${format} every page is marked, and every command pastes`, async ({
    page,
  }, testInfo) => {
    const plan = planIn(testInfo, { operations: [REPLACE_CP1, ADD_GPUS] });
    for (const paper of PAPERS) {
      const pages = await print(page, testInfo, paper, format);
      for (const [index, one] of pages.entries()) {
        for (const mark of ['DRAFT', plan.digest, `Page ${index + 1} of ${pages.length}`]) {
          expect(one, `page ${index + 1}`).toContain(mark);
        }
      }
      if (paper === 'runbook')
        expect(pages[0]).toMatch(/Worst case[^]*Approved by[^]*etcd members through the change/);
      expect(pages.join()).not.toContain('never-on-paper');
      if (HAS_CJK_FONT || process.env.CI)
        expect(pages[0].replace(/ +/g, '')).toContain(TITLE.replace(/ /g, ''));

      const repeated = pages.join().match(/(?<=on cp\d \(steps? )[^)]+/g) ?? [];
      const folded = repeated.flatMap((numbers) => numbers.match(/\d+/g)).map(Number);
      for (const [index, step] of plan.steps.entries()) {
        if (folded.includes(index + 1)) continue;
        const lines = linesOfStep(pages, index + 1);
        expect(lines, `${step.title} ends on the page where it starts`).toBeDefined();
        if (step.command)
          expect(parsed(commandIn(lines, step)), step.title).toBe(parsed(step.command));
      }
    }
  });
}

test('a step whose indentation a PDF loses says so, and the screen keeps it', async ({
  page,
}, testInfo) => {
  const run = "kubectl apply -f - <<'EOF'\nkind: Namespace\nmetadata:\n  name: batch\nEOF";
  const steps = [
    { run, on: 'cp1', expected: 'Created' },
    { hosts: HOSTS.replace('w1\nw2', 'w2\nw1') },
    { run: 'kubectl get nodes', on: 'cp1', expected: 'Ready' },
  ];
  const plan = planIn(testInfo, { steps });
  for (const paper of PAPERS) {
    const pages = await print(page, testInfo, paper);
    const [, ...printed] = pages.join().split(/^ *\d\. /m);
    const warned = printed.map((step) => /PDF\s+loses[^:]+indentation/.test(step));
    expect(warned).toEqual([true, true, false]);
    const onScreen = await page.locator('pre:visible').allInnerTexts();
    expect(onScreen.slice(0, 2)).toEqual([run, plan.steps[1].patch.replace(/\n$/, '')]);
  }
});

test('neither paper is wider than a phone', async ({ page }, testInfo) => {
  planIn(testInfo, { operations: [REPLACE_CP1] });
  await page.setViewportSize({ width: 375, height: 700 });
  for (const paper of PAPERS) {
    await page.setContent(readFileSync(testInfo.outputPath(`out/${paper}.html`), 'utf8'));
    expect(await page.evaluate(() => document.documentElement.scrollWidth), paper).toBe(375);
  }
});
