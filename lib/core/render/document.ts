// What a printed document says, apart from its format. All strings are text: each format escapes them.

/** The characters of code that fit between the margins of A4, in the style sheet's size. */
export const CODE_WIDTH = 104;

export type Fact = [label: string, text: string];

export interface StepBlock {
  type: 'step';
  number: number;
  title: string;
  /** Where it runs, and for how long. */
  place?: string;
  blocks: Block[];
  /** The step has been run, so there is nothing to tick. */
  isRecord?: boolean;
}

/** Steps that do again what the steps before them did, on other hosts. */
export interface RepeatBlock {
  type: 'repeat';
  title: string;
  /** One for each time round, to be ticked. */
  rounds: string[];
  /** For formats that have no pages to save. */
  inFull: StepBlock[];
}

export type Block =
  /** Shown exactly as typed. */
  | { type: 'quote'; text: string }
  /** In these, text between backticks is code. */
  | { type: 'paragraph'; text: string }
  | { type: 'subheading'; text: string; note?: string }
  | { type: 'warning'; label: string; text: string }
  | { type: 'list'; items: string[] }
  /** `isRunIn`: each text follows its label, with no column for either. */
  | { type: 'facts'; facts: Fact[]; isRunIn?: boolean }
  | { type: 'table'; head: string[]; rows: string[][] }
  | { type: 'code'; language: 'sh' | 'diff' | 'text'; text: string }
  /** Formats that cannot hold a picture show `otherwise`. */
  | { type: 'figure'; svg: string; caption: string; otherwise: Block }
  /** Lines to write on. */
  | { type: 'signatures'; labels: string[] }
  /** Formats that have no pages to save show `inFull`. */
  | { type: 'abridged'; blocks: Block[]; inFull: Block[] }
  | StepBlock
  | RepeatBlock;

export interface Section {
  heading: string;
  startsPage?: boolean;
  /** No page break may cut it. */
  keepsTogether?: boolean;
  /** Left out of the printed pages. */
  isScreenOnly?: boolean;
  blocks: Block[];
}

export interface RunbookDocument {
  title: string;
  /** Printed at the top of every page. */
  header: string;
  mark: string;
  digest: string;
  /** Between the title and the first section. */
  opening?: Block[];
  /** Each step gets a box to tick and a line for the time. */
  isChecklist?: boolean;
  /** Set closer, to save pages. */
  isDense?: boolean;
  sections: Section[];
}

/** Splits text at its backticks. The parts at odd positions are code. */
export function splitCode(text: string): string[] {
  return text.split(/`([^`\n]+)`/);
}
