import { diffInventories, inventoryChecksum } from '../inventory';
import type { DraftStep } from '../model/draft-step';
import type { HostsByRole, Step } from '../model/plan';
import type { Trace } from '../model/trace';
import { commandLine } from '../render/shell';
import { maskText } from '../secrets';

/** The planner writes no secret into a command; an author may have. */
function safe(step: DraftStep, text: string): string {
  return step.origin === 'author' ? maskText(text) : text;
}

function movesIn(
  { id }: DraftStep,
  trace: Trace,
  type: 'joined' | 'left',
): HostsByRole | undefined {
  const moves: HostsByRole = {};
  for (const event of trace.events) {
    if (event.type === type && event.step.id === id) (moves[event.role] ??= []).push(event.host);
  }
  return Object.keys(moves).length > 0 ? moves : undefined;
}

/** The step as it is stored and shown: with its diff and its effects, and without secrets. */
export function finalStep(draft: DraftStep, trace: Trace): Step {
  if (draft.kind === 'inventory') {
    const { before, after, edits, ...text } = draft;
    return {
      ...text,
      ...diffInventories(before.source, after.source),

      groups: Object.fromEntries([...after.members].map(([group, hosts]) => [group, [...hosts]])),
      checksum: inventoryChecksum(after.source),
    };
  }
  if (draft.kind === 'manual') return draft;

  const simulated = {
    effects: trace.effects.get(draft.id),
    joins: movesIn(draft, trace, 'joined'),
    leaves: movesIn(draft, trace, 'left'),
  };
  if (draft.kind === 'playbook') {
    const argv = draft.argv.map((word) => safe(draft, word));
    return { ...draft, ...simulated, argv, command: commandLine(argv) };
  }
  return { ...draft, ...simulated, command: safe(draft, draft.command) };
}
