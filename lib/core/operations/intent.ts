import {
  AS_LISTED,
  InputError,
  isPartial,
  NO_INTENT,
  stateOf,
  type Arrival,
  type Asked,
  type Change,
  type Cluster,
  type Departure,
  type Intent,
  type Operation,
  type OperationName,
} from '../model';
import { wishOfAdd } from './add/intent';
import { orderAfterDepartures } from './dependencies';
import { wishOfLabel } from './label/intent';
import { wishOfMaintain } from './maintain/intent';
import type { Situation, Wish } from './operation';
import { wishOfRecover } from './recover/intent';
import { wishOfRemove } from './remove/intent';
import { wishOfRenew } from './renew/intent';
import { wishOfReorder } from './reorder/intent';
import { wishOfRepair } from './repair/intent';
import { wishOfReplace } from './replace/intent';
import { wishOfRoles } from './roles/intent';
import { wishOfUpgrade } from './upgrade/intent';

/** The one list of operations. */
const OPERATIONS: { [Name in OperationName]: (asked: Asked<Name>, situation: Situation) => Wish } =
  {
    add: wishOfAdd,
    remove: wishOfRemove,
    replace: wishOfReplace,
    reorder: wishOfReorder,
    repair: wishOfRepair,
    maintain: wishOfMaintain,
    roles: wishOfRoles,
    label: wishOfLabel,
    upgrade: wishOfUpgrade,
    renew: wishOfRenew,
    recover: wishOfRecover,
  };

type Given = Omit<Situation, 'path' | 'state'>;

function wishOf<Name extends OperationName>(
  operation: Operation,
  index: number,
  given: Omit<Situation, 'path'>,
): Wish {
  const [name, asked] = Object.entries(operation)[0] as [Name, Asked<Name>];
  return OPERATIONS[name](asked, { ...given, path: ['operations', index, name] });
}

/** A host leaves, or has its member made anew, once; and an upgrade shares its change with nothing. */
function refuseClashes(wishes: readonly Wish[]): void {
  const seen = new Set<string>();
  for (const [index, { departures = [], repairs = [], upgrade, recovery }] of wishes.entries()) {
    const refuse = (cause: string): never => {
      throw new InputError({ cause, path: ['operations', index] });
    };
    if (upgrade && wishes.length > 1)
      refuse('An upgrade is a change of its own. Move the other operations to another.');
    if (recovery && wishes.some((other, at) => at !== index && (other.recovery ?? other.repairs)))
      refuse('A recovery makes every member anew. Drop the other recover or repair.');
    for (const host of [...departures.map((one) => one.host), ...repairs]) {
      if (seen.has(host))
        refuse(`${host} already leaves in an earlier operation. Keep one of the two.`);
      seen.add(host);
    }
  }
}

function refuseUnknownNames({ view, inventory }: Cluster, { waves = {} }: Change): void {
  const stray = waves.apart?.find((group) => !view.groups.has(group));
  if (stray !== undefined)
    throw new InputError({
      cause: `waves.apart: the inventory has no group ${stray}`,
      path: ['waves', 'apart'],
    });
  for (const name of ['gate', 'before', 'after'] as const) {
    const on = waves[name]?.on;
    if (on !== undefined && !inventory.hosts.has(on))
      throw new InputError({
        cause: `waves.${name}.on: the inventory has no host ${on}`,
        path: ['waves', name, 'on'],
      });
  }
}

function splitByFreeName(
  cluster: Cluster,
  wanted: Arrival[],
  departures: Departure[],
  isResumable: (host: string) => boolean,
): Intent {
  const freed = new Set(departures.filter((one) => !one.addFirst).map(({ host }) => host));
  const claimed = new Set<string>();
  const intent: Intent = { ...NO_INTENT, arrivals: [], departures, takenNames: [] };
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

/** Works out what is asked of each host. Whether that is safe is for the rules to say. */
export function resolveIntent(given: Given, change: Change): Intent {
  const { cluster } = given;
  const { state = AS_LISTED, operations = [], waves = {} } = change;
  const wishes = operations.map((operation, index) =>
    wishOf(operation, index, { ...given, state }),
  );
  refuseClashes(wishes);
  refuseUnknownNames(cluster, change);

  const all = <Item>(pick: (wish: Wish) => Item[] | undefined): Item[] =>
    wishes.flatMap((wish) => pick(wish) ?? []);
  const moves = splitByFreeName(
    cluster,
    all(({ arrivals }) => arrivals),
    all(({ departures }) => departures),
    (host) => isPartial(stateOf(state, host)),
  );
  const hooks = [waves.gate, waves.before, waves.after].flatMap((hook) => hook?.run ?? []);
  return {
    ...moves,
    arrivals: orderAfterDepartures(cluster, moves),
    leaders: all(({ leaders }) => leaders),
    repairs: all(({ repairs }) => repairs),
    maintenance: all(({ maintenance }) => maintenance),
    labels: all(({ labels }) => labels),
    renewals: [...new Set(all(({ renewals }) => renewals))],
    upgrade: wishes.find(({ upgrade }) => upgrade)?.upgrade,
    recovery: wishes.find(({ recovery }) => recovery)?.recovery,
    waves,
    summary: all(({ summary }) => summary),
    typed: [...all(({ typed }) => typed), ...hooks],
  };
}
