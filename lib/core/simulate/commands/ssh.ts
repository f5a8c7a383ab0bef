import { optionSpec, readOptions } from '../../shell';

const OPTIONS = optionSpec('-i -p -l -o -F -J -L -R -D -E -W -b -c', '-t -T -n -q -v -A -C -4 -6');
const TUNNELS_OR_LOGS = ['-L', '-R', '-D', '-E', '-W'];
/** With these it runs a program here, or goes to another host than it names. */
const DIVERTING = /^\s*(?:\w*command|hostname)\b/i;

export interface SshCall {
  host: string;
  user: string | undefined;
  /** Empty where it opens a shell. */
  script: string;
  /** Its options only say how to log in. */
  isPlain: boolean;
}

export function readSshCall(args: readonly string[]): SshCall | undefined {
  const at = args.findIndex(
    (_, index) => readOptions(args.slice(0, index + 1), OPTIONS).positionals.length > 0,
  );
  if (at < 0) return undefined;
  // ssh takes options after the destination too, up to the command's first word.
  const hasCommand = (index: number): boolean => {
    const { positionals, rest } = readOptions(args.slice(0, index + 1), OPTIONS);
    return positionals.length + rest.length > 1;
  };
  const start = args.findIndex((_, index) => index > at && hasCommand(index));
  const end = start < 0 ? args.length : start;
  const options = readOptions(args.slice(0, end), OPTIONS);
  const [, user = options.last('-l'), host = ''] = /^(?:(.*)@)?([^]*)$/.exec(args[at]!)!;
  const isPlain =
    options.unknown.length === 0 &&
    !TUNNELS_OR_LOGS.some((name) => options.has(name)) &&
    !options.all('-o').some((option) => DIVERTING.test(option));
  return { host, user, script: args.slice(end).join(' '), isPlain };
}
