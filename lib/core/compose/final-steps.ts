import { diffInventories, inventoryChecksum } from '../inventory';
import type { DraftStep } from '../model/draft-step';
import type { Step } from '../model/plan';
import type { Trace } from '../model/trace';
import { commandLine } from '../render/shell';
import { maskText } from '../secrets';

/** The planner writes no secret into a command; an author may have. */
function safe(step: DraftStep, text: string): string {
  return step.origin === 'author' ? maskText(text) : text;
}

/** The step as it is stored and shown: with its diff and its effects, and without secrets. */
export function finalStep(draft: DraftStep, trace: Trace, minutes: number | undefined): Step {
  const estimatedMinutes = minutes ?? draft.estimatedMinutes;
  if (draft.kind === 'inventory') {
    const { before, after, edits, ...text } = draft;
    return {
      ...text,
      ...diffInventories(before.source, after.source),
      estimatedMinutes,
      groups: Object.fromEntries([...after.members].map(([group, hosts]) => [group, [...hosts]])),
      checksum: inventoryChecksum(after.source),
    };
  }
  if (draft.kind === 'manual') return { ...draft, estimatedMinutes };

  const effects = trace.effects.get(draft.id);
  if (draft.kind === 'playbook') {
    const argv = draft.argv.map((word) => safe(draft, word));
    return { ...draft, estimatedMinutes, effects, argv, command: commandLine(argv) };
  }
  return { ...draft, estimatedMinutes, effects, command: safe(draft, draft.command) };
}
