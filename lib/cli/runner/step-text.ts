import { INVENTORY, type Method } from '@/lib/core/carry';
import { listed, type Plan, type Step, type StepProgress } from '@/lib/core/model';
import { commandLine, quote } from '@/lib/core/shell';
import { invocationsOf } from './invocations';
import type { Session } from './session';

export function heading(plan: Plan, { number, step }: StepProgress): string {
  return `[${number === null ? 'added' : `${number}/${plan.steps.length}`}] ${step.title}`;
}

export function placeOf({ where }: Step): string {
  return where.on === 'hosts' ? `as root on ${listed(where.hosts)}` : 'on the controller';
}

export const indented = (text: string): string[] =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => `    ${line}`);

/** What a step runs, as a person would type it. */
export function commandLines(session: Session, step: Step, method: Method): string[] {
  const { plan, inventory, ledger, connection } = session;
  const hostsPath = inventory.folder.hostsPath(inventory.hostsName(ledger.progress));
  switch (method.by) {
    case 'edit':
      return step.kind === 'inventory' ? indented(step.patch) : [];
    case 'person':
      return 'command' in step ? indented(step.command) : [];
    case 'playbook':
      return indented(
        `$ ${commandLine(invocationsOf(plan, method, hostsPath, connection)[0]!.argv)}`,
      );
    case 'controller':
      return indented(`$ ${method.script.replaceAll(INVENTORY, () => quote(hostsPath))}`);
    case 'hosts':
      return indented(`${method.hosts.join(',')}# ${method.script}`);
  }
}
