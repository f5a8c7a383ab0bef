// A run's view in which no secret is ever read. So nothing that is asked of it, such as a
// comparison, a length or an error provoked with -e, can tell one secret from another.
import type { Assignment, Inventory, Release, RunView, Value, ValueMap } from '../../model';
import { secretsOf, type Audience } from '../secrets/inventory-secrets';
import { MASK } from '../secrets/names';
import { maskValue } from '../secrets/values';
import { Hidden, Unknown, type Budget, type Operand } from './jinja/operand';
import { renderValue } from './jinja/render';
import { buildView } from './run-view';
import { KUBESPRAY_LAYERS } from './typed';

export type MaskAssignment = (name: string, assignment: Assignment) => Value;

/** Only the inventory's values are masked by value: a mask on a guess given with -e would confirm it. */
export function assignmentMasker(inventory: Inventory, audience: Audience): MaskAssignment {
  return (name, { source: { layer, file }, raw }) =>
    (layer === 'extra-vars' && file === null) || KUBESPRAY_LAYERS.includes(layer)
      ? maskValue(name, raw)
      : secretsOf(inventory).maskVariable(name, raw, audience);
}

function mapLeaves(operand: Operand, change: (leaf: Operand) => Operand, budget?: Budget): Operand {
  // Lists that share their items could otherwise be walked without end.
  budget?.spend(0.1);
  if (Array.isArray(operand)) return operand.map((item) => mapLeaves(item, change, budget));
  if (!(operand instanceof Map)) return change(operand);
  return new Map([...operand].map(([key, item]) => [key, mapLeaves(item, change, budget)]));
}

const hide = (leaf: Operand): Operand =>
  typeof leaf === 'string' && leaf.includes(MASK) ? new Hidden(leaf) : leaf;

export function maskedView(
  inventory: Inventory,
  release: Release,
  mask: MaskAssignment,
  extraVars?: ValueMap,
): RunView {
  const show = (leaf: Operand): Operand => {
    if (!(leaf instanceof Unknown) || leaf.reason !== Hidden.REASON) return leaf;
    return leaf instanceof Hidden && !extraVars?.size ? leaf.shown : MASK;
  };
  return buildView(inventory, release, {
    extraVars,
    render: (name, assignment, scope) =>
      mapLeaves(renderValue(mask(name, assignment), scope), hide, scope.budget),
    report: (operand) => mapLeaves(operand, show),
  });
}
