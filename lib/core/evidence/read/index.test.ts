import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import * as given from '@/test/evidence';
import { ago, health, memberList, NOW, read, recap, typed } from '@/test/evidence';
import { CONTROL_PLANES } from '@/test/plans';
import { InputError, observationSchema } from '../../model';
import { EvidenceReader, readEvidenceStream } from './index';

const PASTE = [
  typed('etcdctl \\\n>   member list -w table', memberList(CONTROL_PLANES, { format: 'table' })),
  `[root@cp1 ~]# etcdctl endpoint health\n${health(CONTROL_PLANES, { format: 'plain' })}`,
  `$ etcdctl endpoint status -w json\n${given.status()}`,
  typed('kubectl get nodes', `Warning: a note\n${given.nodeTable(given.nodeObjects())}`),
  typed('kubectl get pods -A -o json', given.listJson([given.pod('café', 'w1')])),
  stringify(given.list([given.budget('db', 1)])),
  'X509v3 Subject Alternative Name: \n    DNS:cp1, IP Address:2001:DB8:0:0:0:0:0:1\n',
  `TASK [etcd : Join] ****\nok: [cp1]\n\n${recap(['cp1', 'w1'], { w1: { failed: 1 } })}`,
].join('');

test('one paste may hold many outputs', () => {
  const { observations, warnings } = read(PASTE);
  expect(warnings).toEqual([]);
  expect(observations.map(({ kind, items }) => `${kind} ${items.length}`)).toEqual([
    ...['etcd-members 3', 'etcd-health 3', 'etcd-status 3', 'nodes 6', 'pods 1', 'budgets 1'],
    ...['certificate 2', 'recap 2'],
  ]);
  expect(observations.at(-2).items).toEqual(['cp1', '2001:db8::1']);
  expect(observations.at(-1).items[1]).toMatchObject({ host: 'w1', ok: 41, failed: 1 });
  expect(observations.map((one) => observationSchema.parse(one))).toEqual(observations);
});

const coloured = (text) => text.replace(/^.+$/gm, '\x1b[0;32m$&\x1b[0m');
const DRESSED = [
  ['CRLF', PASTE.replaceAll('\n', '\r\n')],
  ['colours and a window title', `\x1b]0;root@cp1\x07${coloured(PASTE)}`],
  ['an indent', PASTE.replace(/^/gm, '    ')],
  ['a code fence', `\`\`\`console\n${PASTE}\`\`\``],
  ['no-break spaces', PASTE.replaceAll('  ', '\u00a0 ')],
  ['an empty line after each', PASTE.replaceAll('\n', '\n\n')],
  ['a byte order mark', Buffer.from(`\ufeff${PASTE}`)],
  ['UTF-16', Buffer.from(`\ufeff${PASTE}`, 'utf16le')],
];

test.each(DRESSED)('with %s it reads the same', (_, content) => {
  expect(read({ content, at: NOW })).toEqual(read(PASTE));
});

test('it reads the same however it is cut into chunks', () => {
  const bytes = Buffer.from(coloured(PASTE).replaceAll('\n', '\r\n'));
  const whole = read(PASTE);
  for (const size of [1, 2, 3, 7, 255, 257, 4096]) {
    const reader = new EvidenceReader({ at: NOW });
    for (let at = 0; at < bytes.length; at += size) reader.push(bytes.subarray(at, at + size));
    expect(reader.end(), `chunks of ${size}`).toEqual(whole);
  }
});

test('a stream reports its progress', async () => {
  const text = given.nodes();
  const progress = [];
  const chunks = [text.slice(0, text.length / 2), text.slice(text.length / 2)];
  await readEvidenceStream(chunks, { at: NOW }, (one) => progress.push(one));
  expect(progress[0].objects).toBeLessThan(6);
  expect(progress[1]).toEqual({ bytes: text.length, objects: 6 });
});

test('damage gives an InputError or storable observations, and never a crash', () => {
  const place = fc.nat(PASTE.length);
  fc.assert(
    fc.property(place, fc.nat(200), fc.string({ maxLength: 3 }), (from, length, put) => {
      try {
        const { observations } = read(PASTE.slice(0, from) + put + PASTE.slice(from + length));
        for (const one of observations) observationSchema.parse(one);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
    { numRuns: 500, seed: 5 },
  );
});

test.each([
  ['', 'There is no output'],
  ['hello', 'Nothing here is evidence'],
  ['{"some": "json"}', 'Nothing here is evidence'],
  ['The connection to the server 127.0.0.1:6443 was refused', 'A command failed: The connection'],
])('%j is refused with the cause and what to run', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
  expect(() => read(text)).toThrow('quorate collect');
});

test('a refusal names the file and the line', () => {
  const content = `${health()}\n${memberList().slice(0, 90)}`;
  expect(() => read({ content, at: NOW, file: 'out.txt' })).toThrow(
    /^out.txt:3: .*member list is cut short/,
  );
});

test('what is not recognised beside good output gets a warning with its line', () => {
  const text = memberList() + typed('kubectl get deploy', 'NAME READY UP-TO-DATE\nweb 1/1 1\n');
  expect(read(text).warnings).toMatchObject([
    { line: 3, cause: expect.stringContaining('not recognised') },
  ]);
});

test('a recap is read from Ansible’s log file', () => {
  const logged = recap(['cp1']).replace(
    /^(?=.)/gm,
    '2026-03-01 03:00:00,1 p=1 u=root n=ansible | ',
  );
  expect(read(logged).observations[0].items).toMatchObject([{ host: 'cp1' }]);
});

describe('the collect script’s output', () => {
  const ran = (command, output, exit = 0) => `### run: ${command}\n${output}\n### exit: ${exit}\n`;
  const script = (body, at = ago(10)) =>
    `### quorate collect at ${at}\n${body}### quorate collect ends\n`;
  const members = ran('etcdctl member list', memberList());
  const row = '["quorate1","VolumeAttachment",[["csi-a"],["w1",["pv-a"]]]]';

  test('carries its own time, unless that lies ahead', () => {
    expect(read(script(members)).observations[0].at).toBe(ago(10));
    expect(read(script(members, ago(-1)))).toMatchObject({ observations: [{ at: NOW }] });
    expect(read(script(members, ago(-60)))).toMatchObject({
      observations: [{ at: NOW }],
      warnings: [{ cause: expect.stringContaining('clock') }],
    });
  });

  test('is refused without its first or its last line', () => {
    const lines = script(members).trimEnd().split('\n');
    expect(() => read(lines.slice(1).join('\n'))).toThrow('collect at" is missing');
    expect(() => read(lines.slice(0, -1).join('\n'))).toThrow('collect ends" is missing');
  });

  test.each([
    ['rows', row, 0, [{ scope: 'all', items: [{ node: 'w1', volume: 'pv-a' }] }], 0],
    ['nothing', '', 0, [{ scope: 'all', items: [] }], 0],
    ['rows and then fails', row, 1, [{ scope: 'some' }], 1],
    ['nothing and fails', '', 1, [], 1],
    ['rows of a later release', row.replace('quorate1', 'quorate2'), 0, [], 1],
  ])('of a command that prints %s', (_, output, exit, expected, warned) => {
    const result = read(script(members + ran('kubectl get volumeattachments', output, exit)));
    expect(result.observations.slice(1)).toMatchObject(expected);
    expect(result.warnings).toHaveLength(warned);
  });

  test.each([
    ['an older script', '', 'shop/data'],
    ['a bound volume', ',["Bound"]', 'shop/data'],
    ['a Released volume', ',["Released"]', undefined],
  ])('gives the claim in the row of %s', (_, phase, claim) => {
    const spec = '[[{"namespace":"shop","name":"data"}],[],[{"path":"/data"}],[]]';
    const volume = `["quorate1","PersistentVolume",[["pv-a"],${spec}${phase}]]`;
    expect(read(script(ran('kubectl get pv', volume))).observations[0].items).toEqual([
      { name: 'pv-a', claim, onNodeDisk: true },
    ]);
  });

  test('is refused with a broken row', () => {
    const broken = ran('kubectl get volumeattachments', row.slice(0, -5));
    expect(() => read(script(broken))).toThrow('not whole');
  });
});
