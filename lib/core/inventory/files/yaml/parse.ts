import { InputError, type Problem } from '../../../model';
import { countTogether } from '../limits';
import { invisibleSpaces, lineAt } from '../text-faults';
import { spendOnItems } from '../weights';
import { BlockParser } from './block-parser';
import { Cursor } from './cursor';
import type { YamlNode } from './nodes';

const CONTROL_CHARACTER = /[\0-\x08\v\f\x0e-\x1f\x7f]/;
const TAB_WIDTHS = [2, 4, 8];

function tryParsing(cursor: Cursor): YamlNode | InputError {
  try {
    return countTogether(() => new BlockParser(cursor).document());
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** An editor that indents with tabs leaves fewer spaces in a row than a tab is wide. */
function parseWithTabs(
  text: string,
  at: { file: string; line: number },
  warnings: Problem[],
): YamlNode {
  const width = TAB_WIDTHS.find((each) => !new RegExp(`^\\t* {${each}}`, 'm').test(text));
  const root = width ? tryParsing(new Cursor(text, at.file, width)) : undefined;
  if (!root || root instanceof InputError) {
    const cause =
      'this line is indented with a tab, so its depth is unclear: YAML takes spaces only';
    throw new InputError({ ...at, cause });
  }
  const cause = `Ansible refuses YAML that is indented with tabs. Each was read as ${width} spaces: replace them before running a playbook`;
  warnings.push({ ...at, cause });
  return root;
}

export function parseTree(text: string, file: string, warnings: Problem[]): YamlNode {
  spendOnItems(text, file);
  const control = CONTROL_CHARACTER.exec(text);
  if (control) {
    const cause = 'this line holds a control character, which YAML does not allow';
    throw new InputError({ file, line: lineAt(text, control.index), cause });
  }
  const cursor = new Cursor(text, file);
  const root = tryParsing(cursor);
  if (cursor.tabIndentLine)
    return parseWithTabs(text, { file, line: cursor.tabIndentLine }, warnings);
  if (root instanceof InputError)
    throw new InputError([...root.problems, ...invisibleSpaces(text, file)]);
  warnings.push(...invisibleSpaces(text, file));
  if (cursor.strayTabLine) {
    const cause = 'Ansible refuses a tab here: replace it with spaces before running a playbook';
    warnings.push({ file, line: cursor.strayTabLine, cause });
  }
  return root;
}
