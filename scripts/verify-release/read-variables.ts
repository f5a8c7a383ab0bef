import { createHash } from 'node:crypto';
import { orUnknown, Unknown } from '@/lib/core/inventory';
import type {
  ChecksumTable,
  RecordedVariable,
  ValueFact,
  VariableKind,
} from '@/lib/core/inventory/releases/variable-record';
import { Budget, settle } from '@/lib/core/inventory/variables/jinja/operand';
import { isTemplate } from '@/lib/core/inventory/variables/jinja/parse-template';
import { renderValue } from '@/lib/core/inventory/variables/jinja/render';
import { Float, valueToJson, type Value } from '@/lib/core/model';
import { type Checkout, entriesOf, type Entry } from './checkout';
import { restate } from './restatements';

export interface TagVariables extends Record<VariableKind, Map<string, RecordedVariable>> {
  checksums: Record<ChecksumTable, string>;
}

const SHARED_DEFAULTS = /^roles\/kubespray.defaults\//;
const SET_FACT = /(^|\.)set_fact$/;
const RECORDED_FACTS = ['main_ip', 'main_access_ip', 'etcd_deployment_type'];
const MAX_RECORDED_LENGTH = 240;

const REFERENCE = String.raw`\w+(\.\w+|\[(\w+|'\w+')\])*`;
const FALLBACK = String.raw`\s*\|\s*(default|d)\((${REFERENCE}|'[^']*')\)`;
/** Another variable, perhaps with a fallback: a fact about the value, with no logic in it. */
const PLAIN_OUTPUT = String.raw`\{\{\s*${REFERENCE}(${FALLBACK})?( \| ansible\.utils\.ipwrap)?\s*\}\}`;
const PLAIN_START = new RegExp(String.raw`^([^{\n]|${PLAIN_OUTPUT})*`);

export function readVariables(checkout: Checkout): TagVariables {
  const entries = (paths: RegExp, key?: RegExp): Entry[] =>
    checkout.paths
      .filter((path) => paths.test(path))
      .flatMap((path) => entriesOf(checkout, path, key));
  const defaults = entries(/\/defaults\/main[./]/);
  const roleVars = entries(/\/vars\/main[./]/);
  const tables = new Map(
    [...defaults, ...roleVars]
      .filter(({ name }) => name.endsWith('_checksums'))
      .map(({ name, value }) => [name, value]),
  );
  const facts = entries(/^roles\/(kubespray.defaults|network_facts)\/tasks\//, SET_FACT);
  // What a playbook sets differs from one playbook to the next.
  const playVars = entries(
    /^playbooks\/(cluster|scale|upgrade_cluster|ansible_version)\./,
    /^vars$/,
  );

  return {
    'role-defaults': byName(defaults, tables),
    'play-vars': byName(
      playVars.map((entry) => ({ ...entry, value: undefined })),
      tables,
    ),
    'role-vars': byName(roleVars, tables),
    'set-facts': byName(
      facts.filter(({ name }) => RECORDED_FACTS.includes(name)),
      tables,
    ),
    checksums: {
      kubernetes: versionsIn(tables.get('kubelet_checksums')),
      calico: versionsIn(
        tables.get('calico_crds_checksums') ?? tables.get('calico_crds_archive_checksums'),
      ),
    },
  };
}

export function readRunTimeNames(checkout: Checkout): string[] {
  const names = checkout.paths.flatMap((path) => {
    if (/\/vars\/(?!main[./])/.test(path)) return entriesOf(checkout, path).map(({ name }) => name);
    const text = checkout.read(path) ?? '';
    const registered = [...text.matchAll(/^\s*register: "?(\w+)/gm)].map(([, name]) => name!);
    const facts = text.includes('set_fact') ? entriesOf(checkout, path, SET_FACT) : [];
    return [...registered, ...facts.map(({ name }) => name)];
  });
  return [...new Set(names)].filter((name) => /^\w+$/.test(name) && name !== 'cacheable');
}

type Tables = Map<string, Value | undefined>;

function byName(entries: Entry[], tables: Tables): Map<string, RecordedVariable> {
  const variables = new Map<string, RecordedVariable>();
  // Within a file the last assignment wins.
  const lastInFile = new Map(entries.map((entry) => [`${entry.file} ${entry.name}`, entry]));
  for (const { name, file, line, value } of lastInFile.values()) {
    const earlier = variables.get(name);
    const fact = factAbout(name, value, tables);
    const chosen = earlier && !SHARED_DEFAULTS.test(file) ? earlier : { file, line, fact };
    // Where two roles disagree, the value depends on which of them is running.
    variables.set(
      name,
      !earlier || readAlike(earlier.fact, fact) ? chosen : { ...chosen, fact: {} },
    );
  }
  return variables;
}

/** 6443 and "6443" come to the same text. */
function readAlike(one: ValueFact, other: ValueFact): boolean {
  const text = (fact: ValueFact): string => JSON.stringify(fact).replaceAll('"', '');
  return text(one) === text(other);
}

function factAbout(name: string, written: Value | undefined, tables: Tables): ValueFact {
  if (written === undefined || tables.has(name)) return {};
  const value = isPlain(written) ? written : (fromChecksumTables(written, tables) ?? written);
  if (isPlain(value) && JSON.stringify(valueToJson(value)).length <= MAX_RECORDED_LENGTH) {
    return { is: valueToJson(value) };
  }
  if (typeof value !== 'string') return {};
  const like = restate(name, value, (table) => versionsIn(tables.get(table)));
  if (like) {
    const text = value.replace(/\s+/g, '');
    return { like, fingerprint: createHash('sha256').update(text).digest('hex').slice(0, 8) };
  }
  const starts = /_(download_url|image_repo)$/.test(name) && PLAIN_START.exec(value)?.[0];
  return starts ? { starts } : {};
}

function isPlain(value: Value): boolean {
  if (Array.isArray(value) || value instanceof Map) return [...value.values()].every(isPlain);
  // JSON could not tell 1.0 from 1.
  if (value instanceof Float) return !Number.isInteger(value.value);
  if (typeof value !== 'string') return true;
  return isTemplate(value) ? PLAIN_START.exec(value)?.[0] === value : !value.includes('\n');
}

/** A default such as "the newest version with a checksum" is a constant for one tag. */
function fromChecksumTables(value: Value, tables: Tables): Value | undefined {
  const budget = new Budget();
  const lookUp = (name: string): Value | Unknown => tables.get(name) ?? new Unknown(name);
  const result = orUnknown(() => settle(renderValue(value, { budget, lookUp }), budget));
  return result instanceof Unknown ? undefined : result;
}

function versionsIn(table: Value | undefined): string {
  if (!(table instanceof Map)) return '';
  const inner = table.get('amd64') ?? table.get('no_arch');
  return [...(inner instanceof Map ? inner : table).keys()].join(' ');
}
