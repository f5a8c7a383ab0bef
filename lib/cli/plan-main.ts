// `quorate plan` as a program of its own, so that it starts without the other commands' code.
import { registerPlan } from './commands/plan';
import { newProgram, runCommandLine } from './program';

export function main(argv: string[]): Promise<void> {
  const program = newProgram('Plan a change.');
  registerPlan(program);
  return runCommandLine(program, argv);
}
