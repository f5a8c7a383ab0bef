import { plainVersion, readCommand } from '../../evidence';
import {
  listed,
  type CheckResult,
  type Difference,
  type Expectation,
  type NodeFact,
  type Presence,
} from '../../model';
import { cannotTell, fail, mayBeCutShort, pass, unreadable, type CheckOutput } from './output';

type Wanted = Extract<Expectation, { type: 'nodes' }>;

interface NodeList {
  byName: Map<string, NodeFact>;
  /** Names that the API said it does not have. */
  notFound: string[];
  isListed: boolean;
  isOfSome: boolean;
  hasEnd: boolean;
}

function nodeList(output: CheckOutput): NodeList {
  const listing = output.observations('nodes').at(-1);
  const isDocument = listing?.items.some(({ scheduling }) => scheduling) ?? false;
  return {
    byName: new Map(listing?.items.map((node) => [node.name, node])),
    notFound: output.lines.flatMap(
      (line) => /\(NotFound\): nodes? "([^"]+)"/.exec(line)?.[1] ?? [],
    ),
    isListed: listing !== undefined,
    isOfSome: listing?.scope === 'some',
    hasEnd: output.hasEnd || isDocument,
  };
}

function faultsOf(node: NodeFact, { mayBeCordoned = [], version }: Wanted): Difference[] {
  const subject = node.name;
  if (node.state !== 'ready') return [{ subject, expected: 'Ready', found: 'NotReady' }];
  const faults: Difference[] = [];
  if (node.cordoned && !mayBeCordoned.includes(subject))
    faults.push({ subject, expected: 'schedulable', found: 'SchedulingDisabled' });
  if (version !== undefined && node.version !== plainVersion(version))
    faults.push({ subject, expected: `v${plainVersion(version)}`, found: `v${node.version}` });
  return faults;
}

export function judgeNodes(wanted: Wanted, output: CheckOutput): CheckResult {
  const { ready, absent, others } = wanted;
  const { byName, notFound, isListed, isOfSome, hasEnd } = nodeList(output);
  if (!isListed && !ready.some((name) => notFound.includes(name)))
    return unreadable(output, 'a list of Nodes');

  const [unwanted, allowed] = [new Set(absent), new Set([...ready, ...(others ?? [])])];
  const missing = ready
    .filter((name) => !byName.has(name))
    .map((subject) => ({ subject, expected: 'Ready', found: 'no such Node' }));
  const wrong: Difference[] = [
    ...ready.flatMap((name) => (byName.has(name) ? faultsOf(byName.get(name)!, wanted) : [])),
    ...[...byName.keys()]
      .filter((name) => unwanted.has(name) || (others !== undefined && !allowed.has(name)))
      .map((subject) => ({ subject, expected: 'no such Node', found: 'that it is listed' })),
  ];
  const needsAll = absent.length > 0 || others !== undefined;
  const mayLackEnd = needsAll && !hasEnd && notFound.length === 0;
  if (wrong.length > 0 || (missing.length > 0 && !mayLackEnd)) return fail([...missing, ...wrong]);
  if (output.error) return unreadable(output, '');
  if (needsAll && isOfSome) {
    return cannotTell(
      'Only some Nodes were asked for, or the top of the list is missing. Give the whole list.',
    );
  }
  if (mayLackEnd) return mayBeCutShort(output, missing);
  const parts = [
    ...(ready.length > 0 ? [`${listed(ready)}: Ready.`] : []),
    ...(absent.length > 0 ? [`${listed(absent)}: not listed.`] : []),
  ];
  return pass(parts.join(' '));
}

/** What the output shows of a Node, by its name. Undefined where it cannot tell. */
export function nodesShown(
  { ready, absent }: Wanted,
  output: CheckOutput,
): (name: string) => Presence | undefined {
  const { byName, notFound, isListed, isOfSome, hasEnd } = nodeList(output);
  const asksForAll = !readCommand(output.run.command ?? '').narrowed;
  // A list with none of the expected Nodes is another cluster's, unless it is about just one.
  const isOfOne = ready.length === 0 || ready.length + absent.length === 1;
  const isOurs = isOfOne || ready.some((name) => byName.has(name));
  const isWhole = isListed && asksForAll && !isOfSome && hasEnd && output.isIntact && !output.error;
  return (name) => {
    const node = byName.get(name);
    if (node) return node.state === 'ready' ? 'up' : 'down';
    return notFound.includes(name) || (isWhole && isOurs) ? 'absent' : undefined;
  };
}
