// How a step is undone, in words and as data.
import type { Undo } from '../../model';
import type { Shell } from '../../shell';

export interface Backout {
  says: string;
  undo: Undo;
}

export const nothingToUndo = (says = 'None needed.'): Backout => ({ says, undo: { how: 'none' } });

export const undoByHand = (says: string): Backout => ({ says, undo: { how: 'by-hand' } });

export const noUndo = (wayBack: string): Backout => ({
  says: `There is no undo. The way back is to ${wayBack}.`,
  undo: { how: 'impossible' },
});

/** Without `on`, the command runs on the controller. `then` ends the sentence. */
export function undoWith({ text: command }: Shell, on?: string, then = ''): Backout {
  const says = `${on === undefined ? 'Run' : `On ${on}, run`} \`${command}\`${then}.`;
  return { says, undo: { how: 'command', command, on } };
}
