// Two inventories in, a safe order out.
import { InputError, type Change, type Cluster, type Intent } from '../../model';
import { withTargetsEntries } from './arrivals';
import { operationsBetween } from './operations';

export { locatedIn } from './locate';
export { endingIn, underPresentName } from './steps';

/** `resolve` turns a change's operations into an intent, as for any other change. */
export function intentOfTarget(
  start: Cluster,
  goal: Cluster,
  change: Change,
  resolve: (change: Change) => Intent,
): Intent {
  if (change.operations?.length) {
    const cause = 'operations: the changed inventory says who joins and leaves, so leave them out';
    throw new InputError({ cause, path: ['operations'] });
  }
  const intent = resolve({ ...change, operations: operationsBetween(start, goal) });
  return withTargetsEntries(intent, start, goal);
}
