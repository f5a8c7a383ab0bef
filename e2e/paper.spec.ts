// Prints runbooks to PDF in Chromium, and reads the pages back.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from '@playwright/test';
import { pagesOf, WITHOUT_POPPLER } from './support/pdf';

const HAS_CJK_FONT = /\S/.test(
  spawnSync('fc-list', [':lang=ko'], { encoding: 'utf8' }).stdout ?? '',
);
const TITLE = 'cp1 교체 と GPU ノードの追加';

test.skip(...WITHOUT_POPPLER);

const hostLine = (name, number) => `${name} ansible_host=192.0.2.${number} ip=192.0.2.${number}`;
const FILES = {
  'hosts.ini': [
    '[kube_control_plane]',
    ...[1, 2, 3].map((number) => hostLine(`cp${number}`, 10 + number)),
    '[etcd:children]',
    'kube_control_plane',
    '[kube_node]',
    hostLine('w1', 21),
    '[all:vars]',
    'kube_version=1.34.3',
    'ansible_become_password=never-on-paper',
    '',
  ].join('\n'),
  'change.json': JSON.stringify({
    title: TITLE,
    description: 'cp1 goes out of warranty. 保守期限が切れます。',
    window: { start: '2030-03-02T21:00:00Z', end: '2030-03-03T05:00:00Z', timeZone: 'Asia/Seoul' },
    operations: [
      {
        replace: {
          host: 'cp1',
          with: 'cp4',
          vars: { ansible_host: '192.0.2.14', ip: '192.0.2.14' },
        },
      },
      {
        add: {
          host: 'gpu[01:60]',
          roles: ['worker'],
          vars: { ansible_host: '192.0.2.101', ip: '192.0.2.101' },
        },
      },
    ],
  }),
};

function planIn(testInfo) {
  const at = (name) => testInfo.outputPath(name);
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(at(`prod/${name}`)), { recursive: true });
    writeFileSync(at(`prod/${name}`), text);
  }
  execFileSync(process.execPath, [
    ...['bin/quorate.js', 'plan', at('prod/hosts.ini'), '--kubespray', 'v2.30.0'],
    ...['--change', at('prod/change.json'), '--out', at('out')],
    ...['--inventory-path', 'inventory/prod/hosts.ini'],
  ]);
  return {
    plan: JSON.parse(readFileSync(at('out/plan.json'), 'utf8')),
    html: readFileSync(at('out/runbook.html'), 'utf8'),
  };
}

/** The command as bash understands it. Defining a function parses it and runs nothing. */
function parsed(command) {
  const definition = execFileSync('bash', ['-c', `step() {\n${command}\n}\ndeclare -f step`], {
    encoding: 'utf8',
  });
  // A break inside quotes closes and reopens them.
  return definition.replaceAll("''", '');
}

/** The lines of a step between its place and its expected result. */
function commandIn(pageText, number) {
  const step = new RegExp(`^ *${number} +\\S[^]*?About \\d.*\\n([^]*?)^ *Expect `, 'm');
  const [, lines] = step.exec(pageText);
  return lines
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join('\n');
}

for (const format of ['A4', 'Letter']) {
  test(`the runbook prints on ${format}`, async ({ page }, testInfo) => {
    const { plan, html } = planIn(testInfo);
    const path = testInfo.outputPath('runbook.pdf');
    await page.setContent(html);
    const pages = pagesOf(await page.pdf({ format, path }));

    for (const [index, one] of pages.entries()) {
      for (const mark of ['DRAFT', plan.digest, `Page ${index + 1} of ${pages.length}`]) {
        expect(one, `page ${index + 1}`).toContain(mark);
      }
    }
    expect(pages[0]).toMatch(/Worst case[^]*Approved by[^]*etcd members through the change/);
    expect(pages[1]).toMatch(/^\s*Window$/m);
    expect(pages.join()).not.toContain('never-on-paper');
    if (HAS_CJK_FONT || process.env.CI)
      expect(pages[0].replace(/ +/g, '')).toContain(TITLE.replace(/ /g, ''));

    const stepPages = pages.slice(pages.findIndex((one) => /^\s*Pre-checks$/m.test(one)));
    for (const one of stepPages) {
      const count = (mark) => one.match(mark)?.length ?? 0;
      expect(count(/^ *Why {2,}/gm), 'each step ends on the page where it starts').toBe(
        count(/Initials/g),
      );
    }
    for (const [index, step] of plan.steps.entries()) {
      if (!step.command) continue;
      const heading = new RegExp(`^ *${index + 1} +${step.title.split(' ')[0]} `, 'm');
      const copied = commandIn(
        stepPages.find((one) => heading.test(one)),
        index + 1,
      );
      expect(parsed(copied), step.title).toBe(parsed(step.command));
    }
  });
}
