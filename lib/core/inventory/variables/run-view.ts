import type { Inventory, Release, Resolution, RunView, Value, ValueMap } from '../../model';
import { mayBeSetBy } from '../profile/ansible-config';
import { hostContexts, recall, type Outcome } from './host-contexts';
import { Budget, LimitReached, settle, Undefined, Unknown, type Operand } from './jinja/operand';
import { plainReaders } from './plain';
import { Resolver, type ResolverInput } from './resolver';
import { runGroups } from './run-groups';

const views = new WeakMap<Inventory, WeakMap<Release, RunView>>();

/** The inventory as a run of that release sees it. Nothing is resolved until it is asked for. */
export function runView(inventory: Inventory, release: Release, extraVars?: ValueMap): RunView {
  if (extraVars?.size) return buildView(inventory, release, { extraVars });
  const byRelease = views.get(inventory) ?? new WeakMap<Release, RunView>();
  const view = byRelease.get(release) ?? buildView(inventory, release);
  views.set(inventory, byRelease.set(release, view));
  return view;
}

interface ViewOptions extends Pick<ResolverInput, 'render'> {
  /** Changes each variable's result before it is reported. */
  report?: (operand: Operand) => Operand;
  extraVars?: ValueMap;
  /** Leaves out the groups that Kubespray builds, as `ansible-inventory` does. */
  writtenGroupsOnly?: boolean;
}

export function buildView(
  inventory: Inventory,
  release: Release,
  options: ViewOptions = {},
): RunView {
  const { extraVars = new Map(), render, report, writtenGroupsOnly } = options;
  const built = writtenGroupsOnly
    ? { members: inventory.members, joined: new Map() }
    : runGroups(inventory, release);
  const groups = built.members;
  const { contextOf, profileOf } = hostContexts(inventory, built);
  const input = { inventory, release, extraVars, groups, contextOf, render };
  const resolver = new Resolver(input);
  return {
    inventory,
    groups,
    resolve(host, name) {
      const context = contextOf(host);
      const ready = recall(context, name)?.resolution;
      if (ready) return ready;
      const outcome = resolver.outcome(context, name);
      const operand = report ? report(outcome.operand) : outcome.operand;
      return (outcome.resolution ??= toResolution(
        { ...outcome, operand },
        new Budget(resolver.budget),
      ));
    },
    assignments: (host, name) => resolver.candidates(contextOf(host), name).assignments,
    plain: plainReaders(input),
    groupNames: (host) => profileOf(host).groupNames,
  };
}

function settled(operand: Operand, budget: Budget): Value | Unknown {
  try {
    return settle(operand, budget);
  } catch (thrown) {
    if (thrown instanceof LimitReached) return new Unknown(thrown.reason);
    if (thrown instanceof Unknown) return thrown;
    throw thrown;
  }
}

function toResolution(
  { operand, candidates, encryptedFiles: files }: Outcome,
  budget: Budget,
): Resolution {
  const [winner, ...overridden] = candidates.assignments.toReversed();
  const isUndefined = !winner && operand instanceof Undefined;
  if (isUndefined && files.size === 0) return { state: 'undefined' };

  const value = settled(operand, budget);
  if (!(value instanceof Unknown) && files.size === 0) {
    const byAnsible = {
      source: { layer: 'play-vars', file: null, line: null },
      raw: value,
    } as const;
    return { state: 'known', value, winner: winner ?? byAnsible, overridden };
  }

  const encryptedFiles = [...files];
  const unknown = {
    state: 'unknown',
    winner,
    overridden,
    ...(files.size > 0 && { encryptedFiles }),
  } as const;
  const reason = mayBeSetBy(encryptedFiles);
  if (isUndefined) return { ...unknown, reason, presumedUndefined: true };
  if (!(value instanceof Unknown)) return { ...unknown, reason, presumed: value };
  if (operand instanceof Undefined && files.size > 0) {
    return { ...unknown, reason: `it uses ${operand.name}, and ${reason}` };
  }
  const prefix = operand instanceof Unknown && operand.prefix;
  return { ...unknown, reason: value.reason, ...(prefix && { prefix }) };
}
