// What a runbook says, apart from its format. All strings are text: each format escapes them.

/** The characters of code that fit between the margins of A4, in the style sheet's size. */
export const CODE_WIDTH = 96;

/** An empty text is a line to fill in by hand. */
export type Fact = [label: string, text: string];

export type Block =
  /** Shown exactly as typed. */
  | { type: 'quote'; text: string }
  /** In these, text between backticks is code. */
  | { type: 'paragraph'; text: string }
  | { type: 'warning'; label: string; text: string }
  | { type: 'list'; items: string[] }
  | { type: 'facts'; facts: Fact[] }
  | { type: 'table'; head: string[]; rows: string[][] }
  | { type: 'code'; language: 'sh' | 'diff' | 'text'; text: string }
  /** Formats that cannot hold a picture show `otherwise`. */
  | { type: 'figure'; svg: string; caption: string; otherwise: Block }
  /** `isRecord`: the step has been run, so it has no boxes to fill in. */
  | { type: 'step'; number: number; title: string; blocks: Block[]; isRecord?: boolean };

export interface Section {
  heading: string;
  startsPage?: boolean;
  /** No page break may cut it. */
  keepsTogether?: boolean;
  blocks: Block[];
}

export interface RunbookDocument {
  title: string;
  /** Printed at the top of every page. */
  header: string;
  mark: string;
  digest: string;
  sections: Section[];
}

/** Splits text at its backticks. The parts at odd positions are code. */
export function splitCode(text: string): string[] {
  return text.split(/`([^`\n]+)`/);
}
