import type { Assignment, Inventory, Release, ValueMap } from '../../model';
import { SET_FACT_CONDITIONS } from '../releases/variables';
import { recall, remember, type HostContext, type Outcome } from './host-contexts';
import type { Scope } from './jinja/evaluate';
import {
  Budget,
  LazyMap,
  LimitReached,
  orUnknown,
  settle,
  SharedBudget,
  Undefined,
  Unknown,
  type Operand,
} from './jinja/operand';
import { isTruthy } from './jinja/python';
import { renderValue } from './jinja/render';
import {
  candidatesOf,
  releaseAssignments,
  sharedLayers,
  type Candidates,
  type Sight,
} from './precedence';
import { isConnectionSetting, unassigned } from './unassigned';

export interface ResolverInput {
  inventory: Inventory;
  release: Release;
  extraVars: ValueMap;
  groups: ReadonlyMap<string, readonly string[]>;
  contextOf(host: string): HostContext;
  /** Templates an assignment in another way than Ansible does. */
  render?: (name: string, assignment: Assignment, scope: Scope) => Operand;
}

/** Ansible's own variables, which nothing overrides. */
export const SPECIAL = new Set([
  ...['groups', 'group_names', 'hostvars'],
  ...['inventory_hostname', 'inventory_hostname_short'],
]);

function keyOf(name: string, sight: Sight): string {
  return sight === 'task' ? name : `hostvars ${name}`;
}

export class Resolver {
  readonly budget = new SharedBudget();
  private readonly inProgress = new Set<string>();

  constructor(private readonly input: ResolverInput) {}

  outcome(host: HostContext, name: string): Outcome {
    try {
      return this.evaluate(host, name, 'task', new Budget(this.budget));
    } catch (thrown) {
      if (!(thrown instanceof LimitReached)) throw thrown;
      const outcome = this.unevaluated(host, name, 'task');
      outcome.operand = new Unknown(thrown.reason);
      outcome.reads.add('inventory_hostname');
      remember(host, name, outcome);
      return outcome;
    }
  }

  candidates(host: HostContext, name: string, sight: Sight = 'task'): Candidates {
    const key = keyOf(name, sight);
    let layers = host.profile.layers.get(key);
    if (!layers) {
      layers = sharedLayers(this.input, host.profile.tables, name, sight);
      host.profile.layers.set(key, layers);
    }
    return candidatesOf(layers, host.tables, name);
  }

  private unevaluated(host: HostContext, name: string, sight: Sight): Outcome {
    const candidates = this.candidates(host, name, sight);
    return {
      operand: null,
      candidates,
      reads: new Set([name]),
      encryptedFiles: new Set(candidates.encryptedFiles),
    };
  }

  private evaluate(host: HostContext, name: string, sight: Sight, budget: Budget): Outcome {
    const key = keyOf(name, sight);
    const earlier = recall(host, key);
    if (earlier) return earlier;

    const step = `${host.name} ${key}`;
    if (this.inProgress.has(step)) throw new LimitReached(`${name} refers to itself`);
    this.inProgress.add(step);
    try {
      const outcome = this.unevaluated(host, name, sight);
      outcome.operand = budget.nested(() => this.compute(host, name, sight, outcome, budget));
      remember(host, key, outcome);
      return outcome;
    } finally {
      this.inProgress.delete(step);
    }
  }

  private compute(
    host: HostContext,
    name: string,
    sight: Sight,
    outcome: Outcome,
    budget: Budget,
  ): Operand {
    if (SPECIAL.has(name)) {
      outcome.candidates = { assignments: [], encryptedFiles: [] };
      outcome.encryptedFiles.clear();
      return this.special(host, name, outcome);
    }
    const doubt = this.applyConditionalFact(
      name,
      outcome,
      this.scope(host, 'task', outcome, budget),
    );
    if (doubt) return doubt;
    if (outcome.candidates.doubt) return new Unknown(outcome.candidates.doubt);

    const winner = outcome.candidates.assignments.at(-1);
    if (!winner) return unassigned(name);
    // A fact was templated by the task that set it, whoever reads it later.
    const scope = this.scope(
      host,
      winner.source.layer === 'play-vars' ? 'task' : sight,
      outcome,
      budget,
    );
    const value = this.input.render
      ? this.input.render(name, winner, scope)
      : renderValue(winner.raw, scope);
    if (winner.upstreamText !== 'not-recorded') return value;
    const prefix = value instanceof Unknown ? value.prefix : typeof value === 'string' ? value : '';
    return new Unknown(
      `Kubespray works out ${name} in a way that Quorate has not recorded`,
      prefix,
    );
  }

  private applyConditionalFact(name: string, outcome: Outcome, scope: Scope): Unknown | undefined {
    const condition = SET_FACT_CONDITIONS.get(name);
    const isPassed = outcome.candidates.assignments.at(-1)?.source.layer === 'extra-vars';
    if (!condition || isPassed) return undefined;
    const facts = releaseAssignments(this.input.release, 'set-facts', name);
    if (facts.length === 0) return undefined;
    const flag = scope.lookUp(condition);
    const isSet =
      !(flag instanceof Undefined) && orUnknown(() => isTruthy(settle(flag, scope.budget)));
    if (isSet instanceof Unknown) return isSet;
    if (isSet) {
      const assignments = [...outcome.candidates.assignments, ...facts];
      outcome.candidates = { assignments, encryptedFiles: [] };
    }
    return undefined;
  }

  private special(host: HostContext, name: string, outcome: Outcome): Operand {
    if (name === 'group_names') return host.profile.groupNames;
    if (name === 'groups') return this.input.groups as Map<string, string[]>;
    if (name === 'hostvars') return new Unknown("it uses all of the hosts' variables and facts");
    outcome.reads.add('inventory_hostname');
    const isWhole = name === 'inventory_hostname' || /^(\d+\.){3}\d+$|:/.test(host.name);
    return isWhole ? host.name : host.name.split('.')[0]!;
  }

  private scope(host: HostContext, sight: Sight, outcome: Outcome, budget: Budget): Scope {
    const read = (owner: HostContext, name: string, how: Sight): Outcome => {
      const inner = this.evaluate(owner, name, how, budget);
      for (const file of inner.encryptedFiles) outcome.encryptedFiles.add(file);
      return inner;
    };
    const variablesOf = (other: string): Operand => {
      if (this.input.inventory.hosts.has(other)) {
        return new LazyMap((name) => read(this.input.contextOf(other), name, 'hostvars').operand);
      }
      const isController = ['localhost', '127.0.0.1', '::1'].includes(other);
      return isController
        ? new Unknown("it uses the controller's variables")
        : new Undefined('a host in hostvars');
    };
    const lookUp = (name: string): Operand => {
      if (name === 'hostvars' && sight === 'task') return new LazyMap(variablesOf);
      const { operand, reads } = read(host, name, sight);
      budget.spend(reads.size / 10);
      for (const each of reads) outcome.reads.add(each);
      const isFilledIn =
        operand instanceof Undefined && sight === 'task' && isConnectionSetting(name);
      return isFilledIn
        ? new Unknown(`it depends on ${name}, which Ansible fills in for each task`)
        : operand;
    };
    return { budget, lookUp };
  }
}
