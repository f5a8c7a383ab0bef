// Who goes out of service together, and what surrounds each wave.
import { Crowding, WaveLimits } from '../../evidence';
import { append } from '../../inventory';
import { hasCoreRole, InputError, listed, type Waves } from '../../model';
import { allOf, sh, Shell } from '../../shell';
import { nothingToUndo, undoByHand, undoWith } from './backout';
import { CONTROLLER, onHosts, type Drafting } from './drafting';

const DEFAULT_SHARE = 0.2;
// Hosts that never come back are waited for by nobody, so more may go at once.
const LEAST_REMOVAL_WAVE = 10;
const MOST_REMOVAL_WAVES = 10;

export type Fate = 'returns' | 'leaves';

function defaultSize({ initial }: Drafting, count: number, fate: Fate): number {
  if (fate === 'leaves') return Math.max(LEAST_REMOVAL_WAVE, Math.ceil(count / MOST_REMOVAL_WAVES));
  return Math.max(1, Math.floor(initial.roles.worker.length * DEFAULT_SHARE));
}

function byDomain({ intent }: Drafting, limits: WaveLimits, hosts: readonly string[]): string[][] {
  const domains = new Map<string | undefined, string[]>();
  for (const host of hosts) append(domains, limits.domainOf(host), host);
  const { by } = intent.waves;
  const unknown = by === undefined ? undefined : domains.get(undefined);
  if (!unknown) return [...domains.values()];
  if (domains.size === 1) {
    const cause = `waves.by: ${listed(unknown)} has no variable or Node label ${by}`;
    throw new InputError({ cause, path: ['waves', 'by'] });
  }
  // A host whose place is not known may share it with any other.
  domains.delete(undefined);
  return [...domains.values(), ...unknown.map((host) => [host])];
}

/** One host first. Then as many as the change's limits, and what runs on them, allow. */
export function packWaves(draft: Drafting, hosts: readonly string[], fate: Fate): string[][] {
  const { initial, live, intent } = draft;
  const isCore = (host: string): boolean => hasCoreRole({ roles: initial.rolesOf(host) });
  const workers = hosts.filter((host) => !isCore(host));
  const limits = new WaveLimits(initial, live, intent.waves);
  const crowding = new Crowding(live, draft.down, (host) => initial.machine(host).nodeName);
  const size = limits.size ?? defaultSize(draft, workers.length, fate);

  /** Why what runs on these hosts keeps them apart. */
  const conflict = (wave: string[]): string | undefined => {
    const [storage] = crowding.sharedStorage(wave);
    if (storage) return `Hosts with local volumes of ${storage.workload} go one at a time.`;
    if (crowding.brokenBudgets(wave).length === 0) return undefined;
    return 'Hosts whose pods share a disruption budget go in separate waves.';
  };
  const pick = (waiting: readonly string[], most: number): string[] => {
    // Most often the next hosts go together, and need not be tried one by one.
    const next = waiting.slice(0, most);
    if (next.length === 1 || !(limits.objection(next) ?? conflict(next))) return next;
    const wave = waiting.slice(0, 1);
    for (const host of waiting.slice(1)) {
      if (wave.length >= most || limits.objection([...wave, host]) !== undefined) continue;
      const why = conflict([...wave, host]);
      if (why) draft.decide(why);
      else wave.push(host);
    }
    return wave;
  };
  const fill = (waiting: readonly string[], most: number): string[] => {
    const wave = pick(waiting, most);
    while (fate === 'returns' && crowding.crowdedOut(wave).length > 0) {
      draft.decide('Some waves are smaller, so that the evicted pods have room.');
      wave.pop();
    }
    return wave;
  };

  const waves: string[][] = [];
  for (let waiting of workers.length > 0 ? byDomain(draft, limits, workers) : []) {
    while (waiting.length > 0) {
      const wave = fill(waiting, waves.length === 0 ? 1 : size);
      waves.push(wave);
      const taken = new Set(wave);
      waiting = waiting.filter((host) => !taken.has(host));
    }
  }
  return [...hosts.filter(isCore).map((host) => [host]), ...waves];
}

type Hook = NonNullable<Waves['before']>;
const placeOf = ({ on }: Hook): typeof CONTROLLER => (on === undefined ? CONTROLLER : onHosts(on));

function passGate(draft: Drafting, about: string, gate: NonNullable<Waves['gate']>): void {
  const { run, wait = 0 } = gate;
  const loop = `until ${run}${/[\n#]|[;&]$/.test(run) ? '\n' : '; '}do sleep 10; done`;
  const command =
    wait > 0
      ? allOf([sh`timeout ${`${wait}m`} bash -c ${loop}`, sh`echo open`], 'one-line')
      : new Shell(run);
  draft.ownCommand(
    {
      task: 'gate',
      about,
      title: 'Pass the gate',
      where: placeOf(gate),
      why: 'The change names this as the sign that the next hosts may go.',
      expected: wait > 0 ? `"open", within ${wait} minutes.` : 'Exit status 0.',
      onFailure: 'Take out no further host. Run it again once the cause is gone, or stop here.',
      backout: nothingToUndo(),
      estimatedMinutes: 1,
    },
    command,
  );
}

function runHook(draft: Drafting, about: string, task: 'before' | 'after'): void {
  const { [task]: hook, after } = draft.intent.waves;
  if (!hook) return;
  const undoing = after ? undoWith(new Shell(after.run), after.on) : undoByHand('Undo it by hand.');
  draft.ownCommand(
    {
      task: `${task}-wave`,
      about,
      title: `Run the command that goes ${task} each wave`,
      where: placeOf(hook),
      why:
        task === 'before'
          ? 'The change asks for it.'
          : 'The change asks for it, also if the wave is abandoned.',
      expected: 'Exit status 0.',
      onFailure: 'Take out no further host until it succeeds.',
      backout: task === 'before' ? undoing : nothingToUndo(),
      estimatedMinutes: 1,
    },
    new Shell(hook.run),
  );
}

/** The steps that `work` writes are one wave. It must end by proving that its hosts are back, or gone. */
export function inWave(draft: Drafting, hosts: readonly string[], work: () => void): void {
  if (draft.wave) return work();
  const { gate } = draft.intent.waves;
  draft.wave = { number: ++draft.waveCount, hosts: [...hosts] };
  if (gate) passGate(draft, hosts[0]!, gate);
  runHook(draft, hosts[0]!, 'before');
  work();
  runHook(draft, hosts[0]!, 'after');
  draft.wave = undefined;
}
