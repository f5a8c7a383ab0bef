import type { ApiProblem } from '@/lib/contract/common';
import type { Draft, DraftOperation, DraftStep, DraftStepOf } from '@/lib/contract/draft';
import { countTogether, limitError, LIMITS } from '@/lib/core/inventory';
import {
  InputError,
  type Change,
  type Operation,
  type Problem,
  type StepEntry,
} from '@/lib/core/model';
import { TOKEN } from './concealment';
import { filledIn, needed } from './fields';
import { toOperations } from './operations';
import { refuseLargeDraft } from './size';
import { toWaves } from './waves';
import { resolveWindow } from './window';

export const UNTITLED = 'Untitled change';
const LONGEST_TITLE = 200;

export interface Conversion {
  /** Null where a problem leaves the operations or the steps in doubt. */
  change: Change | null;
  problems: ApiProblem[];
  /** Ties a problem that the core finds in `change` to the field it came from. */
  locate(problem: Problem): ApiProblem;
}

/** The title as lists show it, whatever has been typed. */
export function titleOf(draft: Draft): string {
  const title = draft.title.slice(0, LONGEST_TITLE);
  return title.replace(/[\p{Cc}\p{Cs}]/gu, ' ').trim() || UNTITLED;
}

/** The text that a hosts step stands for today. */
type HostsText = (step: DraftStepOf<'hosts'>) => string;

interface Context {
  hostsText?: HostsText;
  /** A changed inventory says what is to be done. */
  hasTarget?: boolean;
}

function toStepEntry(step: DraftStep, hostsText: HostsText): StepEntry {
  switch (step.type) {
    case 'generated': {
      if (step.edit?.run !== undefined) needed(step.edit.run, 'Type the command.');
      const edit = filledIn(step.edit);
      return { generated: step.id, ...(Object.keys(edit).length > 0 && { edit }) };
    }
    case 'manual':
      return { manual: needed(step.title, 'Say what the person does.'), ...filledIn(step.notes) };
    case 'hosts':
      needed(step.hosts, 'Paste the hosts file as it is from this step on.');
      return { hosts: hostsText(step) };
    case 'run':
      return {
        run: needed(step.run, 'Type the command.'),
        ...(step.on.trim() && { on: step.on.trim() }),
        ...(step.title.trim() && { title: step.title.trim() }),
        ...(step.expect && { expect: step.expect }),
        ...filledIn(step.notes),
      };
  }
}

/** The plan names an author's step by its place in the list; the draft, by a key that moves with it. */
export function ownStepIds({ steps }: Draft): Map<string, string> {
  return new Map(
    steps?.flatMap(({ type, key }, index) =>
      type === 'generated' ? [] : [[key, `own:${index + 1}`]],
    ),
  );
}

function estimatesById(draft: Draft): Record<string, number> {
  const ids = ownStepIds(draft);
  return Object.fromEntries(
    Object.entries(draft.estimates).map(([key, minutes]) => [ids.get(key) ?? key, minutes]),
  );
}

function refuseLostSecrets(item: DraftOperation | DraftStep): void {
  const token = JSON.stringify(item).match(TOKEN)?.[0];
  if (token) {
    throw new InputError({ cause: `${token} stands for no secret here. Type it again.` });
  }
}

function located({ cause, file, line }: Problem, field?: string): ApiProblem {
  // Beside its field, a problem needs no path into a change file that the author never saw.
  const plain = cause.replace(/^((operations|steps)\[\d+\][\w.[\]]*: |waves\.)/, '');
  return { cause: plain, file, line, field };
}

/** Once the operations name too many hosts, the later ones are not read. */
function operationReader(): (operation: DraftOperation) => Operation[] {
  let hosts = 0;
  return (operation) => {
    if (hosts > LIMITS.hosts) return [];
    const read = toOperations(operation);
    hosts += read.length;
    if (hosts > LIMITS.hosts) throw limitError('hosts');
    return read;
  };
}

/** `draft` has its secrets revealed. A missing title or a bad window does not stop the planning. */
export function toChange(
  draft: Draft,
  { hostsText = ({ hosts }) => hosts, hasTarget }: Context = {},
): Conversion {
  const problems: ApiProblem[] = [];
  function attempt<T>(field: string | undefined, convert: () => T): T | undefined {
    try {
      return convert();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems.map((problem) => located(problem, field)));
      return undefined;
    }
  }
  function convertAll<Item extends DraftOperation | DraftStep, Value>(
    items: Item[],
    convert: (item: Item) => Value[],
  ): { key: string; value: Value }[] {
    return items.flatMap((item) => {
      const values = attempt(item.key, () => {
        refuseLostSecrets(item);
        return convert(item);
      });
      return values?.map((value) => ({ key: item.key, value })) ?? [];
    });
  }

  attempt(undefined, () => refuseLargeDraft(draft));
  if (problems.length > 0) return { change: null, problems, locate: (problem) => located(problem) };

  const operations = countTogether(() => convertAll(draft.operations, operationReader()));
  const steps = convertAll(draft.steps ?? [], (step) => [toStepEntry(step, hostsText)]);
  if (draft.operations.length === 0 && ownStepIds(draft).size === 0 && !draft.state && !hasTarget) {
    problems.push({ cause: 'Choose an operation, or type a step of your own.' });
  }
  const waves = attempt('waves', () => toWaves(draft.waves));
  const plannable = problems.length === 0;
  attempt('title', () => needed(draft.title, 'Give the change a title.'));
  const window = attempt('window', () => resolveWindow(draft.window));
  const board = filledIn(draft.board);

  const change: Change = {
    title: titleOf(draft),
    ...(draft.description.trim() && { description: draft.description.trim() }),
    ...(window && { window }),
    ...(Object.keys(board).length > 0 && { board }),
    ...(draft.unreachable.length > 0 && { unreachable: draft.unreachable }),
    ...(draft.state && { state: draft.state }),
    ...(operations.length > 0 && { operations: operations.map(({ value }) => value) }),
    ...(waves && { waves }),
    ...(draft.steps && { steps: steps.map(({ value }) => value) }),
    ...(draft.steps && draft.stepsWrittenFor && { stepsWrittenFor: draft.stepsWrittenFor }),
    ...(Object.keys(draft.estimates).length > 0 && { estimates: estimatesById(draft) }),
    ...(draft.preview && { preview: true }),
  };

  function locate(problem: Problem): ApiProblem {
    const [section, index] = problem.path ?? [];
    const list = section === 'operations' ? operations : section === 'steps' ? steps : null;
    return located(problem, list ? list[Number(index)]?.key : section?.toString());
  }
  return { change: plannable ? change : null, problems, locate };
}
