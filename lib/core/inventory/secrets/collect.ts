// Finds the values of an inventory's secrets, and the variables that they are taken from.
import {
  UnsafeText,
  type Definition,
  type Inventory,
  type Value,
  type VariableTable,
} from '../../model';
import { isKnownVariable } from './known-variables';
import { describesSecret, isHarmlessValue, isSecretName, MASK } from './names';
import { maskLogin } from './places';
import { secretsInside } from './text';
import { fieldName, textOf } from './values';

export interface Collected {
  values: ReadonlySet<string>;
  /** Variables with an ordinary name that a secret refers to. */
  names: ReadonlySet<string>;
}

const TEMPLATE_PART = /\{\{.*?\}\}|\{%.*?%\}/gs;
/** A subscript's or a call's text is a key, a path or an option, unless the call is a fallback. */
const NOT_A_VALUE = /\[[^\]]*\]|\b(?!(?:default|d|ternary)\b)\w+\([^()]*\)/g;
const QUOTED = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/g;
const WHOLE_REFERENCE = /^\{\{ *(\w+) *(?:\|.*)?\}\}$/s;
/** Most of a large inventory's values, and nothing can hide in one. */
const IS_ADDRESS = /^[\d.]+$/;
/** kube-vip's `address:AS:password:multihop`. */
const BGP_PEER = /^(?:\[.*?\]|[^:]*):\d+:(.*?)(?::(?:true|false))?$/;

function tablesOf(inventory: Inventory): VariableTable[] {
  const { groups, hosts, groupVarFiles, hostVarFiles, extraVarFiles = [] } = inventory;
  const files = [...groupVarFiles.values(), ...hostVarFiles.values(), extraVarFiles].flat();
  const owners = [...groups.values(), ...hosts.values()];
  const tables = owners.map(({ vars }) => vars).concat(files.map(({ variables }) => variables));
  // The hosts of a range share one table.
  return tables.filter((table, index) => table !== tables[index - 1]);
}

/** The quoted texts of a template that may come out of it. */
function literalsIn(template: string): string[] {
  const literals: string[] = [];
  const numbered = template.replace(QUOTED, (_, single?: string, double?: string) => {
    return `'${literals.push(single ?? double ?? '') - 1}'`;
  });
  const kept = numbered.replace(NOT_A_VALUE, '').matchAll(/'(\d+)'/g);
  return [...kept].flatMap(([, index]) => literals[Number(index)] ?? []);
}

class Collector implements Collected {
  readonly values = new Set<string>();
  readonly names = new Set<string>();
  private readonly visits = new Map<Value, Set<string>>();
  private definitions: Map<string, Value[]> | undefined;

  constructor(private readonly tables: readonly VariableTable[]) {
    const visit = ({ value }: Definition, name: string): void =>
      this.visit(name, value, isSecretName(name));
    tables.forEach((table) => table.forEach(visit));
  }

  /** Through aliases, one list or mapping may stand in a million places. */
  private isNew(container: Value, visit: string): boolean {
    const visits = this.visits.get(container) ?? new Set();
    this.visits.set(container, visits);
    return visits.size < visits.add(visit).size;
  }

  private visit(name: string, value: Value, isSecret: boolean): void {
    const isContainer = Array.isArray(value) || value instanceof Map;
    if (isContainer && !this.isNew(value, `${isSecret} ${name}`)) return;
    if (Array.isArray(value)) return value.forEach((item) => this.visit(name, item, isSecret));
    if (value instanceof Map) {
      return value.forEach((item, key) => {
        const field = fieldName(value, key);
        this.visit(field, item, isSecretName(field) || (isSecret && !describesSecret(key)));
      });
    }
    const text = textOf(value);
    if (text === undefined) return;
    if (!isSecret) return IS_ADDRESS.test(text) ? undefined : this.addSecretsInside(name, text);
    if (value instanceof UnsafeText) this.values.add(text);
    else this.add(name, text);
  }

  private addSecretsInside(name: string, text: string): void {
    const rest = maskLogin(name, text, (secret) => {
      this.add('', secret);
      return MASK;
    });
    for (const secret of secretsInside(rest)) this.add('', secret);
  }

  private add(name: string, text: string): void {
    const templates = text.match(TEMPLATE_PART) ?? [];
    for (const template of templates) this.followReferences(template, text);
    if (isHarmlessValue(name, text)) return;
    const peerPassword = name.endsWith('bgppeers') ? BGP_PEER.exec(text)?.[1] : undefined;
    const parts = [...text.split(TEMPLATE_PART), ...templates.flatMap(literalsIn)];
    for (const part of peerPassword === undefined ? [text, ...parts] : [peerPassword]) {
      if (!isHarmlessValue(name, part.trim())) this.values.add(part.trim());
    }
  }

  private followReferences(template: string, text: string): void {
    // A setting such as `cluster_name` is no secret for being a part of one.
    const whole = WHOLE_REFERENCE.exec(text)?.[1];
    const isLookup = /\blookup\(['"](?!vars)/.test(template);
    const searched = isLookup ? template.replace(/\blookup\([^()]*\)/g, '') : template;
    for (const name of searched.match(/[A-Za-z_]\w*/g) ?? []) {
      if (this.names.has(name) || (isKnownVariable(name) && name !== whole)) continue;
      const values = this.valuesOf(name);
      if (values.length > 0) this.names.add(name);
      for (const value of values) this.visit(name, value, true);
    }
  }

  private valuesOf(name: string): Value[] {
    if (!this.definitions) {
      this.definitions = new Map();
      for (const [key, { value }] of this.tables.flatMap((table) => [...table])) {
        if (!this.definitions.has(key)) this.definitions.set(key, []);
        this.definitions.get(key)!.push(value);
      }
    }
    return this.definitions.get(name) ?? [];
  }
}

/** A YAML alias needs no following: the parser has put the same value in both places. */
export function collectSecrets(inventory: Inventory): Collected {
  const { values, names } = new Collector(tablesOf(inventory));
  return { values, names };
}
