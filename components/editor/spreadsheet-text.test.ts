import { expect, test } from 'vitest';
import { spreadsheetText } from './spreadsheet-text';

const TEXT = 'Zürich – 5 €';

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['Windows-1252', Buffer.from('Z\xfcrich \x96 5 \x80', 'latin1')],
])('a list saved as %s keeps its letters', (_, bytes) => {
  expect(spreadsheetText(bytes)).toBe(TEXT);
});
