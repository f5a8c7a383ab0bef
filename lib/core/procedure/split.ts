import { parseScript } from '../shell/parse';
import { UnreadableShell } from '../shell/words';

export interface PastedCommand {
  text: string;
  /** Counted from 1. */
  firstLine: number;
  lastLine: number;
  /** The machine that its prompt names. */
  promptHost?: string;
}

export interface PastedText {
  commands: PastedCommand[];
  /** Lines that were taken for a command's output, or for a command that is commented out. */
  passedOver: number[];
}

const COLOUR_CODE = /\u001b\[[\d;]*[A-Za-z]/g;
const HOST_PROMPT = /^(?:\([\w.-]+\) +)?\[?[\w.-]+@([\w.-]+)(?:[: ][^\s$#%\]]*)?\]? ?[$#%](?: +|$)/;
const BARE_PROMPT = /^(?:\([\w.-]+\) +)?[$%❯](?: +|$)/;
const FENCE = /^(```|~~~)/;
const LIKELY_COMMAND =
  /^(?:sudo +|\w+=\S* +)*(?:\S*\/)?(?:ansible(?:-playbook)?|kubectl|etcdctl(?:\.sh)?|kubeadm|systemctl) /;
const OPENS_BLOCK = /(?:^|[;&] *)(?:for|while|until|if|case) /gm;
const CLOSES_BLOCK = /(?:^|[;&] *| {2})(?:done|fi|esac)\b/gm;

function isUnfinished(text: string): boolean {
  if (/(\\|&&|\|)$/.test(text)) return true;
  const heredoc = /<<-? *['"]?(\w+)/.exec(text)?.[1];
  if (heredoc) return !text.split('\n').some((line) => line.trim() === heredoc);
  if ((text.match(OPENS_BLOCK)?.length ?? 0) > (text.match(CLOSES_BLOCK)?.length ?? 0)) return true;
  // An apostrophe in a line of prose must not swallow the commands after it.
  if (!LIKELY_COMMAND.test(text)) return false;
  try {
    parseScript(text);
    return false;
  } catch (error) {
    if (error instanceof UnreadableShell) return error.isUnfinished;
    throw error;
  }
}

/** Finds the commands in text pasted from a wiki or a terminal. */
export function splitPasted(pasted: string): PastedText {
  const lines = pasted
    .replace(COLOUR_CODE, '')
    .replaceAll('\u00a0', ' ')
    .split(/\r\n?|\n/)
    .map((line) => line.replace('\ufeff', '').trimEnd());
  const starts = lines.map((line) => line.trimStart());
  const hasPrompts = starts.some((line) => HOST_PROMPT.test(line) || BARE_PROMPT.test(line));
  // `# ` is a root prompt only where it is the one way in which commands are written.
  const hashIsPrompt = !hasPrompts && !starts.some((line) => LIKELY_COMMAND.test(line));

  const result: PastedText = { commands: [], passedOver: [] };
  for (let index = 0; index < lines.length; index += 1) {
    const line = starts[index]!;
    const hashed = /^# */.exec(line)?.[0];
    const hidesCommand = hashed !== undefined && LIKELY_COMMAND.test(line.slice(hashed.length));
    const prompt = HOST_PROMPT.exec(line) ?? BARE_PROMPT.exec(line);
    let text = line.slice(prompt?.[0].length ?? (hidesCommand && hashIsPrompt ? hashed.length : 0));
    if (text === '' || FENCE.test(text) || text.startsWith('#')) {
      if (hidesCommand) result.passedOver.push(index + 1);
      continue;
    }
    if (hasPrompts && !prompt && !LIKELY_COMMAND.test(text)) {
      result.passedOver.push(index + 1);
      continue;
    }

    const firstLine = index + 1;
    while (isUnfinished(text) && index + 1 < lines.length && !FENCE.test(starts[index + 1]!)) {
      index += 1;
      text += `\n${hasPrompts ? lines[index]!.replace(/^\s*> /, '') : lines[index]}`;
    }
    result.commands.push({ text, firstLine, lastLine: index + 1, promptHost: prompt?.[1] });
  }
  return result;
}
