import { describe, expect, it } from 'vitest';
import { report } from '@/test/run-output';
import { journalLine, readJournal } from './journal';

const HEADER = journalLine({ journal: 'quorate-run', formatVersion: 1, digest: 'd' });
const paused = journalLine(report('paused'));

describe('a journal', () => {
  it('is read through a BOM, CRLF, Base64 output and the writer’s own lines', () => {
    const outputBase64 = Buffer.from('größe\n').toString('base64');
    const lines = [
      HEADER,
      '{"type":"local-lock"}\n\n',
      journalLine(report('step-finished', { step: 'a', outputBase64 })),
    ];
    const { reports, torn } = readJournal(`\ufeff${lines.join('').replaceAll('\n', '\r\n')}`);
    expect([reports, torn]).toMatchObject([[{ output: 'größe\n' }], false]);
  });

  it('may be cut off in its last line, and nowhere else', () => {
    expect(readJournal(HEADER + paused + paused.slice(0, 30))).toMatchObject({
      reports: [{}],
      torn: true,
    });
    expect(() => readJournal(`${HEADER}${paused.slice(0, 30)}\n${paused}`)).toThrow('Line 2');
  });

  it.each([
    ['', 'not a run’s journal'],
    [HEADER.replace('1', '2'), 'newer Quorate'],
    [HEADER + journalLine(report('closed')), 'Line 2 of the journal is not an event'],
    [HEADER + journalLine(report('step-finished', { step: 'a', outputBase64: '!' })), 'not Base64'],
  ])('is refused with a cause: %j', (text, cause) => {
    expect(() => readJournal(text)).toThrow(cause);
  });
});
