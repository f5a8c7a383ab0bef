// Pasted text, line by line. No line is dropped, and none that is in doubt is made to run.
import { UNKNOWN } from '../../shell';
import { OpenCommand } from './continuation';
import { asksForWork, lookOf, startsLikeCommand } from './looks';
import { isFence, promptOf, withoutMarkup } from './prompts';
import { Shells, type Machine } from './shells';

/** One or more lines, and what they are. Only blank lines are in no piece. */
export interface Piece {
  is:
    | 'command'
    /** It may be a command, or only a comment or output. */
    | 'question'
    | 'manual'
    | 'note'
    | 'output'
    /** It opens or leaves a shell, and so says where the next commands run. */
    | 'shell'
    /** A fence, or a prompt at which nothing was typed. */
    | 'markup';
  text: string;
  /** Counted from 1. */
  firstLine: number;
  lastLine: number;
  machine?: Machine;
}

interface Line {
  raw: string;
  /** Without its markup, and its prompt or `#`. */
  text: string;
  lead: 'prompt' | 'backticks' | 'hash' | 'comment' | 'none';
  promptHost?: string;
}

const COLOUR_CODE = /\u001b\[[\d;?]*[A-Za-z]|\u001b\][^\u0007\n]*\u0007/g;
const INVISIBLE = /[\u0000-\u0008\u000b-\u001f\u200b\ufeff]/g;
const MOST_LINES_OF_A_COMMAND = 200;
/** Looking for an end takes time, so it is given up in text where so many never come. */
const MOST_UNCLOSED = 50;
const ENDS_WITH_EXIT = / ?(?:;|&&) ?exit$/;

function readLine(raw: string): Line {
  const { text, isCode } = withoutMarkup(raw);
  const prompt = promptOf(text);
  const typed = prompt?.typed ?? text;
  const hashes = /^(?:\([\w.-]+\) *)?#+\s*/.exec(typed)?.[0];
  if (hashes !== undefined) {
    const rest = typed.slice(hashes.length);
    const inner = withoutMarkup(rest);
    const command = promptOf(inner.text)?.typed ?? (inner.isCode ? inner.text : undefined);
    const mayBePrompt = !prompt && command === undefined && /(?<!#)# +$/.test(hashes);
    return { raw, text: command ?? rest, lead: mayBePrompt ? 'hash' : 'comment' };
  }
  const lead = prompt ? 'prompt' : isCode ? 'backticks' : 'none';
  return { raw, text: typed, lead, promptHost: prompt?.host };
}

function readLines(pasted: string): Line[] {
  const lines = pasted.replace(COLOUR_CODE, '').split(/\r\n?|\n/);
  return lines.map((line) =>
    readLine(line.replace(INVISIBLE, '').replaceAll('\u00a0', ' ').trimEnd()),
  );
}

/** How the whole procedure writes its commands. */
interface Style {
  /** It is a terminal's transcript, so a line with no prompt may be output. */
  hasPrompts: boolean;
  /** `# ` is the one way in which it writes commands, so that is root's prompt. */
  hasOnlyHashes: boolean;
}

function styleOf(lines: readonly Line[]): Style {
  let [hashed, otherwise, isScript] = [false, false, false];
  let open: OpenCommand | undefined;
  for (const [index, { raw, text, lead }] of lines.entries()) {
    isScript ||= raw.startsWith('#!');
    // What goes on from a root prompt's line has no prompt of its own.
    if (open?.isOpen && lead === 'none') {
      open.read(text);
      continue;
    }
    const isCommand = lookOf(text, lines[index + 1]?.text) === 'command' && !isFence(raw);
    open = lead === 'hash' && isCommand ? new OpenCommand().read(text) : undefined;
    hashed ||= open !== undefined;
    otherwise ||= lead === 'prompt' || lead === 'backticks' || (lead === 'none' && isCommand);
  }
  const hasOnlyHashes = hashed && !otherwise && !isScript;
  return {
    hasOnlyHashes,
    hasPrompts: hasOnlyHashes || lines.some(({ lead }) => lead === 'prompt'),
  };
}

class Splitter {
  private readonly shells = new Shells();
  /** A command came last, or its output did. */
  private isAfterCommand = false;
  private hasJustLeft = false;
  private unclosed = 0;

  constructor(private readonly style: Style) {}

  split(lines: readonly Line[]): Piece[] {
    const pieces: Piece[] = [];
    for (let index = 0; index < lines.length; index += 1) {
      if (lines[index]!.raw === '') continue;
      const piece = this.pieceAt(lines, index);
      this.isAfterCommand = ['command', 'question', 'shell', 'output'].includes(piece.is);
      this.hasJustLeft =
        piece.is === 'shell' && piece.text === 'exit' && lines[index]!.lead !== 'none';
      pieces.push(piece);
      index = piece.lastLine - 1;
    }
    return pieces;
  }

  private pieceAt(lines: readonly Line[], index: number): Piece {
    const line = lines[index]!;
    const is = this.kindOf(line, lines[index + 1]);
    const firstLine = index + 1;
    if (is !== 'command' && is !== 'question')
      return { is, text: line.text, firstLine, lastLine: firstLine };

    const texts = this.wholeCommand(lines, index, is);
    const text = texts.join('\n');
    const machine = this.shells.machineAt(line.promptHost);
    const piece = { text, firstLine, lastLine: index + texts.length, machine };
    // After `ssh $HOST`, nobody can say where it would run.
    const isAstray = machine?.name.includes(UNKNOWN) ?? false;
    if (is === 'question') return { ...piece, is };
    if (this.shells.follow(text, line.promptHost)) return { ...piece, is: 'shell' };
    const leaves = this.shells.isRemote && ENDS_WITH_EXIT.test(text);
    if (leaves) this.shells.leave();
    const command = leaves ? text.replace(ENDS_WITH_EXIT, '') : text;
    return { ...piece, text: command, is: isAstray ? 'question' : 'command' };
  }

  private kindOf({ raw, text, lead }: Line, next: Line | undefined): Piece['is'] {
    if (text === '' || isFence(raw) || raw.startsWith('#!')) return 'markup';
    if (lead === 'prompt') return 'command';
    // bash answers `exit` with one of these.
    if (
      this.style.hasPrompts &&
      lead === 'none' &&
      /^(logout|exit)$/.test(text) &&
      this.hasJustLeft
    )
      return 'output';
    const look = lookOf(text, next?.text);
    const { hasPrompts, hasOnlyHashes } = this.style;

    if (lead === 'hash' || lead === 'comment') {
      const isPrompt = lead === 'hash' && (hasOnlyHashes || (hasPrompts && this.shells.isRoot));
      if (look === 'command') return isPrompt ? 'command' : 'question';
      const isInDoubt = isPrompt
        ? look === 'words' || (look === 'doubtful' && /^[^A-Z]/.test(text))
        : look === 'doubtful' && startsLikeCommand(text);
      return isInDoubt ? 'question' : 'note';
    }
    if (look === 'command') return 'command';
    if (look === 'words') return hasPrompts && lead === 'none' ? 'question' : 'command';
    if (look === 'doubtful' || lead === 'backticks') return 'question';
    if (look === 'prose' && asksForWork(text)) return 'manual';
    return look === 'output' && this.isAfterCommand ? 'output' : 'note';
  }

  /** What never closes is taken by itself, so that it cannot swallow the lines after it. */
  private wholeCommand(lines: readonly Line[], index: number, is: Piece['is']): string[] {
    const first = lines[index]!;
    const isHashed = first.lead === 'hash' || first.lead === 'comment';
    const texts = [first.text];
    const open = new OpenCommand().read(first.text);
    const followsShell = is === 'command' && this.unclosed < MOST_UNCLOSED;
    const hasBackslash = (): boolean => texts.at(-1)!.endsWith('\\');
    const goesOn = (): boolean => (followsShell ? open.isOpen : hasBackslash());
    for (const line of lines.slice(index + 1, index + MOST_LINES_OF_A_COMMAND)) {
      const isNewStart = (line.lead === 'prompt' || line.raw === '') && !open.isInBlock;
      if (!goesOn() || isNewStart || (isFence(line.raw) && !open.isInHeredoc)) break;
      texts.push(open.isInHeredoc ? this.withoutSecondPrompt(line) : this.goingOn(line, isHashed));
      open.read(texts.at(-1)!);
    }
    if (!goesOn() || (hasBackslash() && !open.isInBlock)) return texts;
    this.unclosed += 1;
    return [first.text];
  }

  private goingOn(line: Line, isHashed: boolean): string {
    if (line.lead === 'prompt') return line.text;
    const text = this.withoutSecondPrompt(line);
    return isHashed ? text.replace(/^\s*# ?/, '') : text;
  }

  private withoutSecondPrompt({ raw }: Line): string {
    return this.style.hasPrompts ? raw.replace(/^\s*>(?: |$)/, '') : raw;
  }
}

/** Reads the texts of one procedure, pasted from a wiki or a terminal. A shell may span several. */
export function splitPasted(texts: readonly string[]): Piece[][] {
  const parts = texts.map(readLines);
  const splitter = new Splitter(styleOf(parts.flat()));
  return parts.map((lines) => splitter.split(lines));
}
