// The pieces of a procedure as the steps of a change, with its comments and output as their notes.
import type { Cluster, PassedOver, ProcedureMark, ProcedurePart, StepEntry } from '../../model';
import { OpenCommand } from './continuation';
import { placeFinder } from './places';
import { splitPasted, type Piece } from './split';

export type Placed = Omit<ProcedureMark, 'step' | 'findings'> & { entry: StepEntry };

const LONGEST_NOTE = 2000;
const LONGEST_TITLE = 200;

interface Note {
  text: string;
  /** Absent for a comment at the end of a command's line. */
  lines?: PassedOver[];
}

/** Adds to the step's `why` the notes that fit, and marks the others. */
function keep(entry: { why?: string }, notes: readonly Note[], heading?: string): void {
  for (const { text, lines = [] } of notes) {
    const why = [entry.why, heading, text].filter(Boolean).join('\n');
    if (why.length > LONGEST_NOTE) {
      for (const line of lines) line.as = 'too-long';
      continue;
    }
    entry.why = why;
    heading = undefined;
  }
}

function entryFor({ is, text }: Piece, on: string | undefined): StepEntry & { why?: string } {
  if (is === 'manual' && text.length <= LONGEST_TITLE) return { manual: text };
  // As a comment it runs nothing, and the finding against it asks what was meant.
  return is === 'command' ? { run: text, on } : { run: text.replace(/^/gm, '# '), on };
}

function commentsIn({ is, text }: Piece): Note[] {
  const open = new OpenCommand();
  const comments = is === 'command' ? text.split('\n').map((line) => open.read(line).comment) : [];
  return [...new Set(comments)].filter(Boolean).map((comment) => ({ text: comment }));
}

export function readParts(
  parts: readonly ProcedurePart[],
  cluster: Cluster,
): { placed: Placed[]; passedOver: PassedOver[] } {
  const piecesByPart = splitPasted(parts.map((part) => ('shell' in part ? part.shell : '')));
  const placeOf = placeFinder(cluster, parts, piecesByPart.flat());
  const placed: Placed[] = [];
  const passedOver: PassedOver[] = [];
  /** They wait for the next step. */
  let notes: Note[] = [];
  let output: Note[] = [];
  let last: { why?: string } = {};

  for (const [part, content] of parts.entries()) {
    if ('hosts' in content) {
      const lastLine = content.hosts.trimEnd().split('\n').length;
      placed.push({ part, firstLine: 1, lastLine, entry: content });
    }
    for (const piece of piecesByPart[part]!) {
      const { is, text, firstLine, lastLine } = piece;
      if (is === 'command' || is === 'question' || is === 'manual') {
        const entry = entryFor(piece, placeOf(piece));
        keep(last, output, 'It printed:');
        keep(entry, [...notes, ...commentsIn(piece)]);
        [last, notes, output] = [entry, [], []];
        placed.push({ part, firstLine, lastLine, entry, isQuestion: is === 'question' });
        continue;
      }
      const lines = Array.from({ length: lastLine - firstLine + 1 }, (_, offset) => ({
        part,
        line: firstLine + offset,
        as: is,
      }));
      passedOver.push(...lines);
      if (is === 'output' && placed.length > 0) output.push({ text, lines });
      else if (is === 'note' || is === 'output') notes.push({ text, lines });
      // On a host every step runs as root. On the controller the reader has to be told.
      else if (is === 'shell' && !piece.machine?.login && /^(su|doas)/.test(text))
        notes.push({ text: `From here on, in the shell of \`${text}\`.` });
    }
  }
  keep(last, notes, 'After it:');
  keep(last, output, 'It printed:');
  return { placed, passedOver };
}
