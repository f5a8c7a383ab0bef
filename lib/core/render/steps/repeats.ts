// Finds steps that do on further hosts exactly what the steps before them did on one.
import type { Step } from '../../model';

const LONGEST_ROUND = 4;

export interface Repeat {
  /** The steps that are repeated. They come right before the first round. */
  model: Step[];
  rounds: { host: string; steps: Step[] }[];
}

function onlyHost({ where }: Step): string | undefined {
  return where.on === 'hosts' && where.hosts.length === 1 ? where.hosts[0] : undefined;
}

/** All that is printed of a step, less its host. Undefined if it must be printed in full. */
function wording(step: Step, host: string): string | undefined {
  if (!('command' in step) || onlyHost(step) !== host || step.hold) return undefined;
  const { title, phase, command, expected, onFailure, why, optional } = step;
  return JSON.stringify([title.split(host), phase, command, expected, onFailure, why, optional]);
}

function roundAt(steps: readonly Step[], length: number, start: number): string | undefined {
  const round = steps.slice(start, start + length);
  const host = round.length === length ? onlyHost(round[0]!) : undefined;
  if (host === undefined) return undefined;
  const wordings = round.map((step) => wording(step, host));
  return wordings.includes(undefined) ? undefined : wordings.join('\n');
}

/** The repeat whose model begins at `start`. It takes in no step that `standsOut`. */
export function repeatAt(
  steps: readonly Step[],
  start: number,
  standsOut: (step: Step) => boolean,
): Repeat | undefined {
  for (let length = 1; length <= LONGEST_ROUND; length++) {
    const model = roundAt(steps, length, start);
    if (model === undefined) return undefined;
    const rounds: Repeat['rounds'] = [];
    for (let at = start + length; roundAt(steps, length, at) === model; at += length) {
      const round = steps.slice(at, at + length);
      if (round.some(standsOut)) break;
      rounds.push({ host: onlyHost(round[0]!)!, steps: round });
    }
    if (rounds.length > 0) return { model: steps.slice(start, start + length), rounds };
  }
  return undefined;
}
