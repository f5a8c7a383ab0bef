import type { DraftWaves } from '@/lib/contract/draft';
import type { Waves } from '@/lib/core/model';
import { filledIn, needed, refuse, words } from './fields';

function hookOf({ run, on }: DraftWaves['before'], name: string): Waves['before'] {
  if (!run.trim() && !on.trim()) return undefined;
  return { run: needed(run, `Type the command that runs ${name}.`), ...filledIn({ on }) };
}

function gateOf(typed: DraftWaves['gate']): Waves['gate'] {
  const gate = hookOf(typed, 'as the gate');
  const wait = typed.wait.trim();
  if (!gate || !wait) return gate;
  if (!/^\d+$/.test(wait)) refuse('Give the gate’s wait in whole minutes, such as 30.');
  return { ...gate, wait: Number(wait) };
}

/** Undefined where nothing has been typed. */
export function toWaves(typed: DraftWaves): Waves | undefined {
  const { size, by } = filledIn({ size: typed.size, by: typed.by });
  const apart = words(typed.apart);
  const waves: Waves = {
    size: size && /^\d+$/.test(size) ? Number(size) : size,
    by,
    apart: apart.length > 0 ? apart : undefined,
    gate: gateOf(typed.gate),
    before: hookOf(typed.before, 'before each wave'),
    after: hookOf(typed.after, 'after each wave'),
  };
  const given = Object.entries(waves).filter(([, value]) => value !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

export function wavesFields({ size, by, apart, gate, before, after }: Waves = {}): DraftWaves {
  const fieldsOf = (hook: Waves['before']): DraftWaves['before'] => ({
    run: hook?.run ?? '',
    on: hook?.on ?? '',
  });
  return {
    size: String(size ?? ''),
    by: by ?? '',
    apart: apart?.join(', ') ?? '',
    gate: { ...fieldsOf(gate), wait: String(gate?.wait ?? '') },
    before: fieldsOf(before),
    after: fieldsOf(after),
  };
}
