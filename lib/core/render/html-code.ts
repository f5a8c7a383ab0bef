// Commands and diffs in HTML, in a form that survives being printed and copied.
import { CODE_WIDTH } from './document';
import { escapeMarkup } from './escape';
import { needsItsSpacing, printedWidth, wrapCommand } from './wrap-command';

/** The lines of code that fit on a sheet of Letter. */
const PAGE_LINES = 56;
const LEAST_COLUMN_LINES = 5;
/** In characters. */
const COLUMN_GAP = 1.5;

const onPaper = (caution: string): string =>
  `<p class="paper caution">${caution}: copy it from the screen.</p>`;

function diffLine(line: string): string {
  const text = escapeMarkup(line);
  if (/^(\+\+\+|---) /.test(line)) return text;
  if (line.startsWith('+')) return `<ins>${text}</ins>`;
  return line.startsWith('-') ? `<del>${text}</del>` : text;
}

/** Most of a diff's lines are short, so paper sets them side by side. */
function columnsFor(lines: readonly string[]): number {
  const shareTooWide = (columns: number): number => {
    const room = CODE_WIDTH / columns - COLUMN_GAP;
    return lines.filter((line) => printedWidth(line) > room).length / lines.length;
  };
  if (lines.length >= 3 * LEAST_COLUMN_LINES && shareTooWide(3) === 0) return 3;
  return lines.length >= 2 * LEAST_COLUMN_LINES && shareTooWide(2) <= 1 / 3 ? 2 : 1;
}

export function diffHtml(patch: string): string {
  const lines = patch.replace(/\n$/, '').split('\n');
  const caution = onPaper('A PDF loses a diff’s indentation');
  return `${caution}<pre class="diff columns-${columnsFor(lines)}">${lines.map(diffLine).join('\n')}</pre>`;
}

function cautionFor(text: string, wrapped: string): string {
  const lines = wrapped.split('\n');
  if (needsItsSpacing(text)) return onPaper('A PDF loses this command’s indentation');
  const overflows =
    lines.length > PAGE_LINES || lines.some((line) => printedWidth(line) > CODE_WIDTH);
  return overflows ? onPaper('This command does not fit the page whole') : '';
}

/** A screen wraps a long line without breaking it for whoever copies it; paper cannot. */
export function commandHtml(text: string): string {
  const wrapped = wrapCommand(text, CODE_WIDTH);
  const caution = cautionFor(text, wrapped);
  if (wrapped === text) return `${caution}<pre>${escapeMarkup(text)}</pre>`;
  return `<pre class="screen">${escapeMarkup(text)}</pre>${caution}<pre class="paper">${escapeMarkup(wrapped)}</pre>`;
}
