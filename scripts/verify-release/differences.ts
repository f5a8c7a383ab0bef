import { placeOf, validationsOf, type ValidationFact } from '@/lib/core/inventory';
import {
  BEHAVIOUR_SOURCES,
  KUBE_VERSION_SOURCES,
  RELEASE_SOURCES,
  type FactSource,
} from '@/lib/core/inventory/releases/sources';
import { VALIDATION_FACTS } from '@/lib/core/inventory/releases/validations';
import {
  VARIABLE_KINDS,
  type RecordedVariable,
  type VariableRecord,
} from '@/lib/core/inventory/releases/variable-record';
import type { Behaviour, Release } from '@/lib/core/model';
import type { Checkout } from './checkout';
import { readRunTimeNames, type TagVariables } from './read-variables';
import { recordedVariables } from './record';

export interface Comparison {
  fact: string;
  where: string;
  recorded: string;
  found: string;
}

function show(value: unknown): string {
  return value === undefined ? 'not recognised' : JSON.stringify(value);
}

export function compareRelease(
  checkout: Checkout,
  release: Release,
  variables: TagVariables,
): Comparison[] {
  const compare = (
    fact: string,
    recorded: unknown,
    { paths, read }: FactSource<unknown>,
  ): Comparison => {
    const text = paths.map((path) => checkout.read(path) ?? '').join('');
    return { fact, where: paths.join(', '), recorded: show(recorded), found: show(read(text)) };
  };
  const fromDefault = (
    fact: string,
    recorded: string,
    name: string,
    read = (text: string): string => text,
  ): Comparison => {
    const variable = variables['role-defaults'].get(name);
    const found = variable && 'is' in variable.fact ? read(String(variable.fact.is)) : undefined;
    return { fact, where: variable?.file ?? 'roles', recorded: show(recorded), found: show(found) };
  };
  const { ansibleCore, kubeVersion, behaviour } = release;
  return [
    compare('tag', release.tag.slice(1), RELEASE_SOURCES.tag),
    compare('ansibleCore.from', ansibleCore.from, RELEASE_SOURCES['ansibleCore.from']),
    compare('ansibleCore.below', ansibleCore.below, RELEASE_SOURCES['ansibleCore.below']),
    compare('ansiblePackage', release.ansiblePackage, RELEASE_SOURCES.ansiblePackage),
    fromDefault('kubeVersion.default', kubeVersion.default, KUBE_VERSION_SOURCES.default),
    fromDefault('kubeVersion.minimum', kubeVersion.minimum, KUBE_VERSION_SOURCES.minimum),
    fromDefault(
      'kubeVersion.leadingV',
      kubeVersion.leadingV,
      KUBE_VERSION_SOURCES.default,
      (version) => (version.startsWith('v') ? 'required' : 'rejected'),
    ),
    ...Object.entries(BEHAVIOUR_SOURCES).map(([field, source]) =>
      compare(`behaviour.${field}`, behaviour[field as keyof Behaviour], source),
    ),
  ];
}

/** What the upstream file says of one validation, in a form that can be compared. */
function readValidation(text: string, { variable, marker, allowed }: ValidationFact): string {
  if (allowed) {
    const list = new RegExp(
      String.raw`(?:that:|-) +"?${variable}(?: \| \S+)? in \[(.*)\]"?$`,
      'gm',
    );
    const lists = [...text.matchAll(list)].map(([, items]) => items!.match(/[\w-]+/g) ?? []);
    const isSame = (items: string[]): boolean =>
      items.toSorted().join() === allowed.toSorted().join();
    return lists.some(isSame) ? 'present' : 'absent';
  }
  const isNamed = new RegExp(String.raw`\b${variable}\b`).test(text);
  return isNamed && (marker?.test(text) ?? true) ? 'present' : 'absent';
}

export function compareValidations(checkout: Checkout, release: Release): Comparison[] {
  const label = ({ check, variable, allowed }: ValidationFact): string =>
    `validation ${check} of ${variable}${allowed ? ` (${allowed.join(', ')})` : ''}`;
  const recorded = new Set(validationsOf(release).map(label));
  return VALIDATION_FACTS.map((fact) => {
    const { file } = placeOf(fact, release);
    const text = (checkout.read(file) ?? '').replace(/^\s*#.*$/gm, '');
    return {
      fact: label(fact),
      where: file,
      recorded: recorded.has(label(fact)) ? 'present' : 'absent',
      found: readValidation(text, fact),
    };
  });
}

export function compareVariables(
  checkout: Checkout,
  tag: string,
  record: VariableRecord,
  variables: TagVariables,
): Comparison[] {
  const comparisons = VARIABLE_KINDS.flatMap((kind) => {
    const [before, now] = [recordedVariables(record, tag, kind), variables[kind]];
    return [...new Set([...before.keys(), ...now.keys()])].map((name): Comparison => {
      const [recorded, found] = [before.get(name), now.get(name)];
      const describe = (variable: RecordedVariable | undefined): string =>
        variable ? show(variable.fact) : 'absent';
      const { file, line } = (found ?? recorded)!;
      const where = `${file}:${line}`;
      if (describe(recorded) !== describe(found))
        return {
          fact: `${kind} ${name}`,
          where,
          recorded: describe(recorded),
          found: describe(found),
        };
      return {
        fact: `${PLACE_OF} ${name}`,
        where,
        recorded: `${recorded!.file}:${recorded!.line}`,
        found: where,
      };
    });
  });
  const newNames = readRunTimeNames(checkout).filter((name) => !record.runTimeNames.includes(name));
  return [
    ...comparisons,
    {
      fact: 'versions with checksums',
      where: 'checksums.yml',
      recorded: show(record.checksums[tag]),
      found: show(variables.checksums),
    },
    {
      fact: 'further names set at run time',
      where: 'roles',
      recorded: 'none',
      found: newNames.join(', ') || 'none',
    },
  ];
}

/** Starts the name of a fact that is only about a file and line. */
export const PLACE_OF = 'place of';
