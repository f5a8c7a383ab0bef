// Fixes that change what the draft asks for.
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { draftOperationSchema, type DraftOperation } from '@/lib/contract/draft';
import { ownVariables, secretsOf } from '@/lib/core/inventory';
import { valueFromJson, valueToJson } from '@/lib/core/model';
import { variablesText } from '../from-change';
import type { Candidate, Proposer, Situation } from './candidate';

type Rewrite = (operation: DraftOperation) => DraftOperation | false | undefined;

function rewriting({ draft }: Situation, label: string, rewrite: Rewrite): Candidate[] {
  const operations = draft.operations.map((operation) => rewrite(operation) || operation);
  const isChanged = operations.some((operation, index) => operation !== draft.operations[index]);
  return isChanged ? [{ label, edit: { operations } }] : [];
}

const names = ({ finding }: Situation, host: string): boolean =>
  finding.hosts?.includes(host.trim()) ?? false;

const withLines = (vars: string, lines: string): string =>
  vars.trim() ? `${vars.trimEnd()}\n${lines}` : lines;

const listLast: Proposer = (situation) =>
  rewriting(situation, 'List it last', (operation) => {
    const leads =
      'position' in operation &&
      operation.position === 'first' &&
      operation.roles?.some((role) => role === 'control-plane' || role === 'etcd');
    return leads && { ...operation, position: 'last' };
  });

const plannersOrder: Proposer = (situation) =>
  rewriting(
    situation,
    'Let the planner choose the order',
    (operation) =>
      operation.type === 'replace' && operation.order !== 'auto' && { ...operation, order: 'auto' },
  );

const pairUp: Proposer = (situation) => {
  const { draft, result } = situation;
  const { before } = result.plan.topology;
  const added = draft.operations.find((one) => 'like' in one && one.roles?.includes('etcd'));
  if (added && 'like' in added) {
    const another = draftOperationSchema.parse({
      key: randomUUID(),
      type: 'add',
      roles: added.roles,
    });
    const edit = { operations: [...draft.operations, another] };
    return [{ label: 'Add one more member…', edit, unfinished: true }];
  }
  const removal = draft.operations.find(
    (one) => one.type === 'remove' && before.etcd.includes(one.host.trim()),
  );
  if (removal?.type !== 'remove') return [];
  return rewriting(
    situation,
    `Replace ${removal.host.trim()} instead…`,
    (one) => one === removal && draftOperationSchema.parse({ ...removal, type: 'replace' }),
  ).map((candidate) => ({ ...candidate, unfinished: true }));
};

const nameMember: Proposer = (situation) =>
  rewriting(situation, 'Give the member a name of its own', (operation) => {
    if (operation.type !== 'add' && operation.type !== 'replace') return false;
    const host = (operation.type === 'add' ? operation.host : operation.with).trim();
    const others = operation.vars.replace(/^etcd_member_name:.*\n?/m, '');
    const line = variablesText({ etcd_member_name: `etcd-${host}` });
    return names(situation, host) && { ...operation, vars: withLines(others, line) };
  });

/** A secret is left to the author, as no reply may hold one. */
function copyVariables(situation: Situation, named: string[]): Candidate[] {
  return rewriting(situation, 'Copy them to the replacement', (operation) => {
    if (operation.type !== 'replace' || !names(situation, operation.with)) return false;
    const own = ownVariables(situation.request.inventory, operation.host.trim());
    const lost = [...own].filter(([name]) => named.includes(name));
    const lines = variablesText(
      Object.fromEntries(lost.map(([name, { value }]) => [name, valueToJson(value)])),
    );
    const secrets = secretsOf(situation.request.inventory);
    const canCopy = lost.every(
      ([name, { value }]) =>
        isDeepStrictEqual(valueFromJson(valueToJson(value)), value) &&
        isDeepStrictEqual(secrets.show(name, value, situation.audience), valueToJson(value)),
    );
    return canCopy && { ...operation, vars: withLines(operation.vars, lines) };
  });
}

const BY_RULE: Record<string, Proposer> = {
  'control-plane-not-first': listLast,
  'add-before-remove': plannersOrder,
  'etcd-quorum': plannersOrder,
  'last-of-role': plannersOrder,
  'etcd-odd-count': pairUp,
  'etcd-member-name': nameMember,
};

export const operationFixes: Proposer = (situation) => {
  const { rule, remedy } = situation.finding;
  if (remedy?.type === 'copy-variables') return copyVariables(situation, remedy.names);
  return BY_RULE[rule]?.(situation) ?? [];
};
