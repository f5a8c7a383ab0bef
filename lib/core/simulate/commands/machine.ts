// Commands that take a whole machine down.
import type { Action } from '../../model';

const REBOOT: Action = { type: 'reboot' };
const POWER_OFF: Action = { type: 'power-off' };

const BY_WORDS: [RegExp, Action][] = [
  [/^(reboot|systemctl (soft-)?reboot|systemctl kexec|(tel)?init 6)$/, REBOOT],
  [/^(poweroff|halt|systemctl (poweroff|halt)|(tel)?init 0)$/, POWER_OFF],
];

function readShutdown(args: readonly string[]): Action {
  if (args.some((arg) => /^-[a-z]*[ck]|^--show$/.test(arg))) return { type: 'incidental' };
  return args.some((arg) => /^-[a-z]*r|^--reboot$/.test(arg)) ? REBOOT : POWER_OFF;
}

export function readMachineCommand(program: string, args: readonly string[]): Action | undefined {
  if (program === 'shutdown') return readShutdown(args);
  const words = args.filter((arg) => !arg.startsWith('-'));
  // A timer lets the command end before the connection does.
  if (program === 'systemd-run' && words[0] !== undefined) {
    const [inner, ...rest] = args.slice(args.indexOf(words[0]));
    return readMachineCommand(inner!.split('/').at(-1)!, rest);
  }
  return BY_WORDS.find(([pattern]) => pattern.test([program, ...words].join(' ')))?.[1];
}
