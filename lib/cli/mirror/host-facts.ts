// What the command line is told of each host's processor and operating system.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  architectureFacts,
  gatheredFacts,
  matchHosts,
  parseYaml,
  setOf,
  systemFacts,
} from '@/lib/core/inventory';
import { InputError, type RunView, type ValueMap } from '@/lib/core/model';
import { onDisk } from '../read-files';
import { readText } from './folder';

export interface FactOptions {
  arch?: string[];
  os?: string[];
  facts?: string;
}

interface Statement {
  pattern: string;
  facts: ValueMap;
}

/** `[PATTERN=]VALUE` */
function statementOf(text: string, read: (value: string) => ValueMap): Statement {
  const equals = text.lastIndexOf('=');
  return {
    pattern: equals < 0 ? 'all' : text.slice(0, equals),
    facts: read(text.slice(equals + 1)),
  };
}

function cachedFacts(folder: string, host: string): ValueMap {
  const file = join(folder, host);
  return existsSync(file) ? gatheredFacts(parseYaml(readText(file), file)) : new Map();
}

/** A later statement wins over an earlier one, and gathered facts over all. */
export function factReader(
  { arch = [], os = [], facts: folder }: FactOptions,
  views: readonly RunView[],
): (view: RunView, host: string) => ValueMap {
  const statements = [
    ...arch.map((text) => statementOf(text, architectureFacts)),
    ...os.map((text) => statementOf(text, systemFacts)),
  ];
  const stray = statements.find(({ pattern }) =>
    views.every(({ groups }) => matchHosts(pattern, groups).hosts.length === 0),
  );
  if (stray) throw new InputError({ cause: `${stray.pattern} matches no host` });
  if (folder !== undefined) onDisk(folder, () => statSync(`${folder}/`));

  return ({ groups }, host) =>
    new Map([
      ...statements.flatMap(({ pattern, facts }) =>
        setOf(matchHosts(pattern, groups).hosts).has(host) ? [...facts] : [],
      ),
      ...(folder === undefined ? [] : cachedFacts(folder, host)),
    ]);
}
