// A long journal is sent and read in parts, so that it shows progress and nobody waits for all of it.
import { InputError } from '@/lib/core/model';

/** More than a day of a runner's log. */
const MOST_LINES = 200_000;
const LINES_IN_A_PART = 2_000;
const CHARACTERS_IN_A_PART = 2_000_000;

/** Each part is a journal: the header, then its own lines under the numbers that they had. */
export function journalParts(text: string): string[] {
  const lines = text.split('\n', MOST_LINES + 1);
  if (lines.length > MOST_LINES) {
    throw new InputError({
      cause: 'This journal is past the limit of 200,000 lines. Take out lines whose type is "log".',
    });
  }
  const parts: string[] = [];
  let [first, characters] = [1, 0];
  for (let end = 1; end <= lines.length; end++) {
    const isFull = end - first >= LINES_IN_A_PART || characters >= CHARACTERS_IN_A_PART;
    const isLast = end === lines.length;
    if (isFull || isLast) {
      const own = lines.slice(first, end).join('\n');
      // Only a journal's last line may lack its end, as one that was cut off does.
      parts.push(lines[0] + '\n'.repeat(first) + own + (isLast ? '' : '\n'));
      [first, characters] = [end, 0];
    }
    characters += lines[end]?.length ?? 0;
  }
  return parts;
}
