import {
  AS_LISTED,
  InputError,
  isPartial,
  stateOf,
  type Arrival,
  type Change,
  type Cluster,
  type Departure,
  type Intent,
  type Operation,
} from '../model';
import { wishOfAdd } from './add/intent';
import { orderAfterDepartures } from './dependencies';
import type { Situation, Wish } from './operation';
import { wishOfRemove } from './remove/intent';
import { wishOfReorder } from './reorder/intent';
import { wishOfReplace } from './replace/intent';

/** The one list of operations. */
function wishOf(operation: Operation, situation: Situation): Wish {
  if ('add' in operation) return wishOfAdd(operation.add, situation);
  if ('remove' in operation) return wishOfRemove(operation.remove, situation);
  if ('replace' in operation) return wishOfReplace(operation.replace, situation);
  return wishOfReorder(operation.reorder, situation);
}

function splitByFreeName(
  cluster: Cluster,
  wanted: Arrival[],
  departures: Departure[],
  isResumable: (host: string) => boolean,
): Intent {
  const freed = new Set(departures.filter((one) => !one.addFirst).map(({ host }) => host));
  const claimed = new Set<string>();
  const intent: Intent = { arrivals: [], departures, takenNames: [], leaders: [] };
  for (const arrival of wanted) {
    const inUse = cluster.rolesOf(arrival.host).length > 0 && !freed.has(arrival.host);
    const resumes = inUse && isResumable(arrival.host);
    if ((inUse && !resumes) || claimed.has(arrival.host)) intent.takenNames.push(arrival.host);
    else if (resumes)
      intent.arrivals.push({ ...arrival, roles: cluster.rolesOf(arrival.host), resumes });
    else intent.arrivals.push(arrival);
    claimed.add(arrival.host);
  }
  return intent;
}

/** Works out who joins and who leaves. Whether that is safe is for the rules to say. */
export function resolveIntent(
  cluster: Cluster,
  change: Change,
  down: ReadonlySet<string>,
  unjoined: ReadonlySet<string> = new Set(),
): Intent {
  const wanted: Arrival[][] = [];
  const departures = new Map<string, Departure>();
  const leaders: string[] = [];
  const { state = AS_LISTED } = change;

  for (const [index, operation] of (change.operations ?? []).entries()) {
    const wish = wishOf(operation, { cluster, state, down, unjoined, index });
    for (const departure of wish.departures ?? []) {
      if (departures.has(departure.host)) {
        const cause = `${departure.host} already leaves in an earlier operation. Keep one of the two.`;
        throw new InputError({ cause, path: ['operations', index] });
      }
      departures.set(departure.host, departure);
    }
    wanted.push(wish.arrivals ?? []);
    leaders.push(...(wish.leaders ?? []));
  }

  const intent = splitByFreeName(cluster, wanted.flat(), [...departures.values()], (host) =>
    isPartial(stateOf(state, host)),
  );
  return { ...intent, leaders, arrivals: orderAfterDepartures(cluster, intent) };
}
