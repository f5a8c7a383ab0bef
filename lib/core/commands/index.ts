import { OWN_ADDRESS, type Action } from '../model/action';
import { readOptions } from '../shell/options';
import { parseScript, type Pipeline, type SimpleCommand } from '../shell/parse';
import { UNKNOWN, UnreadableShell, type ShellVariables, type Word } from '../shell/words';
import { readAdHocCommand, readPlaybookCommand } from './ansible';
import { readEtcdctl } from './etcdctl';
import { configMapOf, kubectlOptions, readKubectl } from './kubectl';
import { documentsNamedIn, hostFileAt, readSed, readUtility } from './utilities';
import { programOf, unwrap } from './wrappers';

export { documentsNamedIn };

const DEEPEST_REMOTE = 4;
const SSH_OPTIONS = { valued: ['-i', '-p', '-l', '-o', '-F', '-J'].map((name) => [name]) };
// These make Ansible run something other than what the command line says.
const STEERING_VARIABLES = /^ANSIBLE_(RUN_TAGS|SKIP_TAGS|CONFIG|CACHE_PLUGIN)$/;

const texts = (words: readonly Word[]): string[] => words.map(({ text }) => text);

function withOwnAddress({ text, substitutions }: Word): string {
  const readsOwnAddress =
    substitutions.length === 1 && substitutions[0]!.includes('--advertise-address');
  return readsOwnAddress ? text.replace(UNKNOWN, OWN_ADDRESS) : text;
}

export function onlyReads(action: Action): boolean {
  return action.type === 'read' || (action.type === 'remote' && action.actions.every(onlyReads));
}

/** What cannot be followed may still have edited the documents that it names. */
function unknown(reason: string, text: string): Action[] {
  const edits = documentsNamedIn(text).map((document): Action => ({ type: 'edit', document }));
  return [{ type: 'unknown', reason }, ...edits];
}

/** Reads shell text into actions. One reader serves a whole plan, as one shell would. */
export class CommandReader {
  private readonly variables: ShellVariables = new Map();

  constructor(private readonly depth = 0) {}

  read(script: string): Action[] {
    try {
      if (this.depth > DEEPEST_REMOTE) throw new UnreadableShell('it is nested too deeply');
      const { pipelines, substitutions } = parseScript(script, this.variables);
      return [
        ...substitutions.flatMap((inner) => this.readElsewhere(inner)),
        ...pipelines.flatMap((pipeline) => this.readPipeline(pipeline)),
      ];
    } catch (error) {
      if (!(error instanceof UnreadableShell)) throw error;
      return unknown(error.message, script);
    }
  }

  private readElsewhere(script: string): Action[] {
    return new CommandReader(this.depth + 1).read(script);
  }

  private readPipeline({ commands, uncertain }: Pipeline): Action[] {
    const actions = this.readRewrite(commands) ?? commands.flatMap((one) => this.readCommand(one));
    if (!uncertain || actions.every(onlyReads)) return actions;
    return [{ type: 'unknown', reason: 'part of it runs only on failure, or in the background' }];
  }

  /** `kubectl get configmap … | sed … | kubectl replace -f -` */
  private readRewrite(commands: readonly SimpleCommand[]): Action[] | undefined {
    const [get, sed, put] = commands.map((command) => unwrap(command).words);
    const shape = [get, sed, put].map((words) => words && programOf(words)).join(' ');
    if (commands.length !== 3 || shape !== 'kubectl sed kubectl') return undefined;
    const source = kubectlOptions(texts(get!.slice(1)));
    const sink = kubectlOptions(texts(put!.slice(1)));
    const call = readSed(sed!.slice(1).map(withOwnAddress));
    const document = source.positionals[0] === 'get' ? configMapOf(source) : undefined;
    const stores = ['replace', 'apply'].includes(sink.positionals[0] ?? '');
    if (!document || !stores || sink.has('--dry-run') || !call || call.quiet) return undefined;
    return [{ type: 'edit', document, program: call.program }];
  }

  private readCommand(command: SimpleCommand): Action[] {
    const { words, environment } = unwrap(command);
    const whole = [...texts(words), ...command.writes].join(' ');
    const steering = [...environment.keys()].find((name) => STEERING_VARIABLES.test(name));
    const warnings: Action[] = steering
      ? [{ type: 'unknown', reason: `${steering} changes what Ansible does` }]
      : [];
    const clobbered = command.writes.find(
      (path) => /^\/(etc|var\/lib)\//.test(path) || hostFileAt(path),
    );
    if (clobbered !== undefined) return unknown(`it writes to ${clobbered}`, clobbered);
    if (words.length === 0) return [...warnings, { type: 'read' }];

    const actions = this.readProgram(words, environment);
    const program = programOf(words).replaceAll(UNKNOWN, '…');
    const kept: Action[] = command.writes.length > 0 ? [{ type: 'incidental' }] : [];
    return [...warnings, ...(actions ?? unknown(`${program} is not modelled`, whole)), ...kept];
  }

  private readProgram(words: Word[], environment: Map<string, Word>): Action[] | undefined {
    const args = texts(words.slice(1));
    const program = programOf(words);
    switch (program) {
      case 'ansible-playbook':
        return readPlaybookCommand(args);
      case 'ansible':
        return readAdHocCommand(args, (script) => this.readElsewhere(script));
      case 'etcdctl':
      case 'etcdctl.sh': {
        const name = 'ETCDCTL_ENDPOINTS';
        const endpoints = environment.get(name) ?? this.variables.get(name);
        return [readEtcdctl(words.slice(1), endpoints?.text)];
      }
      case 'kubectl': {
        const options = kubectlOptions(args);
        const inside = words.slice(words.length - options.rest.length);
        if (options.positionals[0] !== 'exec' || inside.length === 0) return [readKubectl(options)];
        return this.readCommand({ words: inside, environment: new Map(), writes: [] });
      }
      case 'ssh':
        return this.readSsh(args);
      case 'sh':
      case 'bash':
        return args[0] === '-c' ? this.readElsewhere(args[1] ?? '') : undefined;
      case 'tee':
        return args.some((path) => /^\/(etc|var\/lib)\//.test(path))
          ? undefined
          : [{ type: 'incidental' }];
      default: {
        const action = readUtility(program, args);
        return action && [action];
      }
    }
  }

  private readSsh(args: readonly string[]): Action[] | undefined {
    // Options after the destination belong to the remote command.
    const end = args.findIndex(
      (_, index) => readOptions(args.slice(0, index + 1), SSH_OPTIONS).positionals.length > 0,
    );
    const script = args.slice(end + 1).join(' ');
    if (end < 0 || script === '') return undefined;
    const pattern = args[end]!.replace(/^.*@/, '');
    return [{ type: 'remote', pattern, actions: this.readElsewhere(script) }];
  }
}
