import { OWN_ADDRESS, type Action } from '../../model';
import {
  parseScript,
  UNKNOWN,
  UnreadableShell,
  type Pipeline,
  type ShellVariables,
  type SimpleCommand,
  type Word,
} from '../../shell';
import { isLastingCache, readAdHocCommand, readPlaybookCommand, type RunForm } from './ansible';
import { readEtcdctl } from './etcdctl';
import { configMapOf, isDryRun, kubectlOptions, readKubectl } from './kubectl';
import { readNodeScript } from './node-script';
import { isDiscarded, isScratchPath } from './scratch-paths';
import { readSshCall } from './ssh';
import { documentsNamedIn, readSed, readUtility } from './utilities';
import { opensShell, programOf, unwrap, type Container } from './wrappers';

const DEEPEST_REMOTE = 4;
// These make Ansible run something other than what the command line says.
const STEERING_VARIABLES = /^ANSIBLE_(RUN_TAGS|SKIP_TAGS|CONFIG|CACHE_PLUGIN)$/;
const CACHE_PLUGIN = 'ANSIBLE_CACHE_PLUGIN';
// With these, a program that only reads runs another.
const LOADING_VARIABLES = /^(LD_|GIT_|LESS|BASH_ENV$|ENV$|IFS$|KUBECTL_EXTERNAL_DIFF$)|PAGER$/;
/** Kubespray installs these wherever `bin_dir` says. Others are themselves only in the system's folders. */
const INSTALLED_ANYWHERE = /^(kubectl|kubeadm|etcdctl(\.sh)?|etcdutl|crictl|ansible(-\w+)?)$/;
const SYSTEM_PROGRAM = /^((\/usr)?(\/local)?\/s?bin\/)?[^/]+$/;

const texts = (words: readonly Word[]): string[] => words.map(({ text }) => text);

function withOwnAddress({ text, substitutions }: Word): string {
  const readsOwnAddress =
    substitutions.length === 1 && substitutions[0]!.includes('--advertise-address');
  return readsOwnAddress ? text.replace(UNKNOWN, OWN_ADDRESS) : text;
}

/** Such a step runs nothing. It stands for a line that may have been meant to run. */
export function isOnlyComment(script: string): boolean {
  return script.split('\n').every((line) => /^\s*(#|$)/.test(line)) && script.includes('#');
}

export function onlyReads(action: Action): boolean {
  if (action.type === 'remote') return action.actions.every(onlyReads);
  return action.type === 'read' || action.type === 'inventory';
}

export function flattened(action: Action): Action[] {
  return action.type === 'remote' ? action.actions.flatMap(flattened) : [action];
}

/** Paths in these actions count from another folder than the checkout's root. */
function fromElsewhere(actions: Action[]): Action[] {
  return actions.map((one) => (one.type === 'inventory' ? { ...one, isElsewhere: true } : one));
}

/** A list that passes through another program is no longer the whole list. */
function filtered(action: Action): Action {
  if (action.type === 'remote') return { ...action, actions: action.actions.map(filtered) };
  return action.type === 'read' ? { ...action, lists: undefined } : action;
}

/** What cannot be followed may still have edited the documents that it names. */
function unknown(reason: string, text: string): Action[] {
  const edits = documentsNamedIn(text).map((document): Action => ({ type: 'edit', document }));
  const restarts: Action[] =
    /force.new.cluster(=true|\s|$)/i.test(text) && !/\/d\b|=false/.test(text)
      ? [{ type: 'restore' }]
      : [];
  return [{ type: 'unknown', reason }, ...edits, ...restarts];
}

const READS: Action[] = [{ type: 'read' }];

const notKnown = (program: string): string => `what ${program} does here is not known`;

const entersCheckout = (folder = ''): boolean => /(^|\/)kubespray[^/]*\/?$/.test(folder);

/** The command that an `until` loop repeats. */
function withoutWaiting(script: string): string {
  return /^until ([^]*?)[;\n] *do sleep \d+; done$/.exec(script)?.[1] ?? script;
}

function readWrite(path: string, command: string): Action[] {
  if (isScratchPath(path)) return [{ type: 'incidental' }];
  return unknown(
    `it writes to ${path.replaceAll(UNKNOWN, '…')}`,
    path.endsWith('/etcd.env') ? command : path,
  );
}

/** Reads shell text into actions. One reader serves all the steps on a machine, as one shell would. */
export class CommandReader {
  private readonly variables: ShellVariables = new Map([
    ['HOME', { text: '~', substitutions: [] }],
    ['PWD', { text: '.', substitutions: [] }],
  ]);
  private hasLeftTheCheckout = false;

  constructor(
    private readonly form: RunForm = {},
    private readonly depth = 0,
    /** The container in which this shell runs. */
    private container?: Container,
  ) {}

  read(script: string): Action[] {
    if (isOnlyComment(script)) {
      const reason =
        'it may be a command, or only a comment or output, so it is not run. Write it as a command, after $ in pasted text, or delete it';
      return [{ type: 'unknown', reason }];
    }
    try {
      if (this.depth > DEEPEST_REMOTE) throw new UnreadableShell('it is nested too deeply');
      const { pipelines, substitutions } = parseScript(script, this.variables);
      return [
        ...substitutions.flatMap((inner) => this.readElsewhere(inner)).map(filtered),
        ...pipelines.flatMap((pipeline) => this.readPipeline(pipeline)),
      ];
    } catch (error) {
      if (!(error instanceof UnreadableShell)) throw error;
      return unknown(error.message, script);
    }
  }

  private readElsewhere(script: string, container?: Container): Action[] {
    return new CommandReader(this.form, this.depth + 1, container).read(script);
  }

  private readPipeline({ commands, uncertain }: Pipeline): Action[] {
    const actions = this.readRewrite(commands) ?? commands.flatMap((one) => this.readCommand(one));
    const isPlain = commands.length === 1 && !uncertain && !commands[0]!.isRedirected;
    // A reboot that may come is judged as one that does.
    const mayHappen = (one: Action): boolean => onlyReads(one) || one.type === 'reboot';
    if (!uncertain || actions.every(mayHappen)) return isPlain ? actions : actions.map(filtered);
    return [{ type: 'unknown', reason: 'part of it runs only on failure, or in the background' }];
  }

  /** `kubectl get configmap … | sed … | kubectl replace -f -` */
  private readRewrite(commands: readonly SimpleCommand[]): Action[] | undefined {
    const [get, sed, put] = commands.map((command) => unwrap(command).words);
    const shape = [get, sed, put].map((words) => words && programOf(words)).join(' ');
    if (commands.length !== 3 || shape !== 'kubectl sed kubectl') return undefined;
    if (commands.some(({ writes }) => writes.length > 0)) return undefined;
    const source = kubectlOptions(texts(get!.slice(1)));
    const sink = kubectlOptions(texts(put!.slice(1)));
    const call = readSed(sed!.slice(1).map(withOwnAddress));
    const document = source.positionals[0] === 'get' ? configMapOf(source) : undefined;
    const stores = ['replace', 'apply'].includes(sink.positionals[0] ?? '');
    if (!document || !stores || isDryRun(sink) || !call || call.quiet || call.inPlace)
      return undefined;
    return [{ type: 'edit', document, program: call.program }];
  }

  private readCommand(command: SimpleCommand): Action[] {
    const { words, environment, container = this.container } = unwrap(command);
    if (container && (opensShell(words) || programOf(words) === 'exit')) {
      this.container = opensShell(words) ? container : undefined;
      return [{ type: 'incidental' }];
    }
    const whole = [...texts(words), ...command.writes].join(' ');
    const warnings = [...environment.keys()]
      .filter((name) => STEERING_VARIABLES.test(name) || LOADING_VARIABLES.test(name))
      .filter((name) => name !== CACHE_PLUGIN || !isLastingCache(environment.get(name)?.text))
      .map((name): Action => ({ type: 'unknown', reason: `${name} changes what it does` }));
    const writes = command.writes
      .filter((path) => !isDiscarded(path))
      .flatMap((path) => readWrite(path, whole));
    const named = environment.get('ANSIBLE_INVENTORY')?.text;
    const inventory: Action[] = named
      ? [{ type: 'inventory', paths: [named], isElsewhere: container !== undefined }]
      : [];
    if (programOf(words) === 'cd') this.hasLeftTheCheckout ||= !entersCheckout(words[1]?.text);

    const program = programOf(words).replaceAll(UNKNOWN, '…');
    const understood = words.length === 0 ? READS : this.readProgram(words, environment, container);
    const actions = [...inventory, ...(understood ?? unknown(notKnown(program), whole))];
    return [
      ...warnings,
      ...(this.hasLeftTheCheckout ? fromElsewhere(actions) : actions),
      ...writes,
    ];
  }

  private readProgram(
    words: Word[],
    environment: Map<string, Word>,
    container?: Container,
  ): Action[] | undefined {
    const cachePlugin = (environment.get(CACHE_PLUGIN) ?? this.variables.get(CACHE_PLUGIN))?.text;
    const call = { form: this.form, container, cachePlugin };
    const args = texts(words.slice(1));
    const program = programOf(words);
    if (!INSTALLED_ANYWHERE.test(program) && !SYSTEM_PROGRAM.test(words[0]!.text)) return undefined;
    switch (program) {
      case 'ansible-playbook':
        return readPlaybookCommand(args, call);
      case 'ansible':
        return readAdHocCommand(args, (script) => this.readElsewhere(script), call);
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
        return args[0] === '-c'
          ? this.readElsewhere(withoutWaiting(args[1] ?? ''), container)
          : readNodeScript(args);
      default: {
        const action = readUtility(program, args);
        return action && [action];
      }
    }
  }

  private readSsh(args: readonly string[]): Action[] | undefined {
    const call = readSshCall(args);
    if (!call?.isPlain || call.script === '') return undefined;
    const actions = fromElsewhere(this.readElsewhere(call.script));
    return [{ type: 'remote', pattern: call.host, actions }];
  }
}
