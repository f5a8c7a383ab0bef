import { isDeepStrictEqual } from 'node:util';
import {
  VARIABLE_KINDS,
  variableIn,
  type RecordedVariable,
  type Span,
  type VariableKind,
  type VariableRecord,
} from '@/lib/core/inventory/releases/variable-record';
import type { TagVariables } from './read-variables';

export function recordedVariables(
  record: VariableRecord,
  tag: string,
  kind: VariableKind,
): Map<string, RecordedVariable> {
  const variables = new Map<string, RecordedVariable>();
  for (const name of Object.keys(record[kind])) {
    const variable = variableIn(record, tag, kind, name);
    if (variable) variables.set(name, variable);
  }
  return variables;
}

/** The record with one tag's variables replaced, or appended if the tag is new. */
export function withTag(
  record: VariableRecord,
  tag: string,
  found: TagVariables,
  runTimeNames: string[],
): VariableRecord {
  const tags = record.tags.includes(tag) ? record.tags : [...record.tags, tag];
  const updated: VariableRecord = {
    ...record,
    tags,
    files: [...record.files],
    checksums: { ...record.checksums, [tag]: found.checksums },
    runTimeNames: [...new Set([...record.runTimeNames, ...runTimeNames])].sort(),
  };
  for (const kind of VARIABLE_KINDS) {
    const byTag = tags.map((each) =>
      each === tag ? found[kind] : recordedVariables(record, each, kind),
    );
    const names = [...new Set(byTag.flatMap((variables) => [...variables.keys()]))].sort();
    const history = (name: string): Span[] =>
      toSpans(
        byTag.map((variables) => variables.get(name)),
        updated.files,
      );
    updated[kind] = Object.fromEntries(names.map((name) => [name, history(name)]));
  }
  return updated;
}

function toSpans(byTag: (RecordedVariable | undefined)[], files: string[]): Span[] {
  const spans: Span[] = [];
  byTag.forEach((variable, position) => {
    if (!variable) return;
    const { file, line, fact } = variable;
    const before = byTag[position - 1];
    if (before?.file === file && isDeepStrictEqual(before.fact, fact)) {
      spans.at(-1)![2].push(line);
      return;
    }
    if (!files.includes(file)) files.push(file);
    spans.push([position, files.indexOf(file), [line], fact]);
  });
  return spans;
}

/** One variable a line, so that a new tag reads well as a diff. */
export function formatRecord(record: VariableRecord): string {
  const sections = Object.entries(record).map(([key, section]: [string, object]) => {
    if (Array.isArray(section)) return `"${key}": ${JSON.stringify(section, null, 1)}`;
    const lines = Object.entries(section).map(
      ([name, item]) => ` ${JSON.stringify(name)}: ${JSON.stringify(item)}`,
    );
    return `"${key}": {\n${lines.join(',\n')}\n}`;
  });
  return `{\n${sections.join(',\n')}\n}\n`;
}
