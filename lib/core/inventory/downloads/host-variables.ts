// One host's variables, as the download tasks see them.
import { VaultText, type Assignment, type RunView, type Value, type ValueMap } from '../../model';
import { mergeHashes } from '../profile/merge-hashes';
import { SET_FACT_CONDITIONS } from '../releases/variables';
import { isSecretName, MASK } from '../secrets/names';
import {
  Budget,
  Hidden,
  LazyMap,
  LimitReached,
  settle,
  Undefined,
  Unknown,
  type Operand,
} from '../variables/jinja/operand';
import { isTruthy, toText } from '../variables/jinja/python';
import { renderValue } from '../variables/jinja/render';
import { booleanVar, KUBESPRAY_LAYERS, valueVar } from '../variables/typed';
import { unassigned } from '../variables/unassigned';
import type { KubesprayVariables } from './checkout';

export interface HostSetting {
  view: RunView;
  kubespray: KubesprayVariables;
  host: string;
  /** These stand above the inventory, as gathered facts do. */
  facts: ValueMap;
  showsSecrets?: boolean;
  /** The variables for which the inventory is passed over. */
  resets?: RegExp;
}

/** What holds where neither a fact nor the inventory says. */
const USUAL_FACTS: ValueMap = new Map<string, Value>([
  ['ansible_architecture', 'x86_64'],
  ['ansible_system', 'Linux'],
  ['is_fedora_coreos', false],
  // Package lists only ask whether it is defined.
  ['main_access_ip', ''],
]);

const FROM_THE_VIEW = ['groups', 'group_names', 'inventory_hostname', 'inventory_hostname_short'];

/** The one lookup that Kubespray's downloads use, which runs nothing. */
const VARS_LOOKUP = /lookup\(['"](?:ansible\.builtin\.)?vars['"], *([^(),]+)\)/g;
/** Some versions in these tables are numbers, which the evaluator does not take for keys. */
const CHECKSUM_LOOKUP = /^\{\{ *(\w+_checksums)\[(\w+)\]\[(\w+)\] *\}\}$/;

/** The readers throw `Unknown` for what cannot be worked out. */
export class HostVariables {
  /** Every variable that has gone into an answer. */
  readonly reads = new Set<string>();
  private readonly known = new Map<string, Operand>();

  constructor(readonly setting: HostSetting) {}

  isIn(group: string): boolean {
    return this.setting.view.groupNames(this.setting.host).includes(group);
  }

  isSetByUser(name: string): boolean {
    return this.ownAssignments(name).length > 0;
  }

  /** The assignment that wins, untemplated. */
  raw(name: string): Value | undefined {
    const { kubespray, facts } = this.setting;
    this.reads.add(name);
    const own = this.ownAssignments(name).at(-1);
    if (own?.source.layer === 'extra-vars') return own.raw;
    const strongestFirst = [
      kubespray.constantOf(name),
      facts.get(name),
      own && this.withDefault(name, own).raw,
      USUAL_FACTS.get(name),
      kubespray.defaultOf(name),
    ];
    return strongestFirst.find((raw) => raw !== undefined);
  }

  evaluate(raw: Value): Value {
    const budget = new Budget();
    try {
      return settle(this.render(raw, budget), budget);
    } catch (thrown) {
      throw thrown instanceof LimitReached ? new Unknown(thrown.reason) : thrown;
    }
  }

  text(raw: Value): string {
    return toText(this.evaluate(raw));
  }

  /** As a task's `when` reads it. */
  holds(raw: Value): boolean {
    return isTruthy(this.evaluate(raw));
  }

  /** Under `hash_behaviour = merge`, the inventory's mapping adds to Kubespray's. */
  private withDefault(name: string, own: Assignment): Assignment {
    const { view, kubespray } = this.setting;
    if (!view.inventory.config?.mergesHashes) return own;
    const weaker = { ...own, raw: kubespray.defaultOf(name) ?? null };
    return mergeHashes([weaker, own]).assignments.at(-1)!;
  }

  private ownAssignments(name: string): Assignment[] {
    const { view, host, resets } = this.setting;
    if (resets?.test(name)) return [];
    const all = view.assignments(host, name);
    return all.filter(({ source }) => !KUBESPRAY_LAYERS.includes(source.layer));
  }

  private render(raw: Value, budget: Budget): Operand {
    const scope = { budget, lookUp: (name: string) => this.lookUp(name, budget) };
    if (typeof raw !== 'string') return renderValue(raw, scope);
    const [, table, ...keys] = CHECKSUM_LOOKUP.exec(raw) ?? [];
    if (!table) return renderValue(raw.replace(VARS_LOOKUP, 'vars[$1]'), scope);

    const [architecture, version] = keys.map((key) => toText(settle(scope.lookUp(key), budget)));
    const checksum = fieldOf(fieldOf(this.raw(table), architecture!), version!);
    return checksum ?? new Unknown(`${table} has none for ${version} on ${architecture}`);
  }

  private lookUp(name: string, budget: Budget): Operand {
    if (!this.known.has(name)) {
      const operand = budget.nested(() => this.compute(name, budget));
      // A lazy map spends the budget of the question that made it.
      if (operand instanceof LazyMap) return operand;
      this.known.set(name, operand);
    }
    return this.known.get(name)!;
  }

  private compute(name: string, budget: Budget): Operand {
    const { view, host, showsSecrets } = this.setting;
    const raw = this.raw(name);
    if (name === 'vars') return new LazyMap((other) => this.lookUp(other, budget));
    if (name === 'ansible_facts')
      return new LazyMap((fact) => this.lookUp(`ansible_${fact}`, budget));
    if (name === 'hostvars')
      return new LazyMap((other) => new LazyMap((each) => this.fromTheView(other, each)));
    if (FROM_THE_VIEW.includes(name)) return this.fromTheView(host, name);
    const condition = SET_FACT_CONDITIONS.get(name);
    if (condition) this.reads.add(condition);
    if (condition && booleanVar(view, host, condition)) return this.fromTheView(host, name);

    // A URL is known well enough without its password, which may lie in an encrypted file.
    if (raw instanceof VaultText || (!showsSecrets && isSecretName(name))) return new Hidden(MASK);
    if (raw === undefined) return unassigned(name);
    const operand = this.render(raw, budget);
    // Where Kubespray's own text is beyond the evaluator, the release has our form of it.
    const recorded = operand instanceof Unknown && view.assignments(host, name).at(-1);
    const isRestated = recorded && recorded.upstreamText === 'restated';
    return isRestated ? this.render(recorded.raw, budget) : operand;
  }

  private fromTheView(host: string, name: string): Operand {
    const { view, showsSecrets } = this.setting;
    if (!view.inventory.hosts.has(host)) return new Undefined('a host in hostvars');
    if (!showsSecrets && isSecretName(name)) return new Hidden(MASK);
    const value = valueVar(view, host, name);
    if (value !== undefined) return value;
    const resolution = view.resolve(host, name);
    return resolution.state === 'unknown' ? new Unknown(resolution.reason) : new Undefined(name);
  }
}

export function fieldOf(mapping: Value | undefined, name: string): Value | undefined {
  return mapping instanceof Map ? mapping.get(name) : undefined;
}

export function itemsOf(list: Value | undefined): Value[] {
  return Array.isArray(list) ? list : [];
}
