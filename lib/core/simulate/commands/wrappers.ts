import { CONTAINER_FOLDER, joinPath, pathBelow } from '../../inventory';
import { parseScript, UNKNOWN, UnreadableShell, type SimpleCommand, type Word } from '../../shell';
import { isScratchPath } from './scratch-paths';

type Command = Pick<SimpleCommand, 'words' | 'environment'>;

/** A program that runs the rest of its command line. */
interface Wrapper {
  /** Its options that take the next word. */
  valued?: string;
  /** Its operands before the command, such as timeout's duration. */
  operands?: number;
  /** Options with which it runs something else, or nothing. */
  diverting?: string;
}

const CONDA: Wrapper = { valued: '-n --name -p --prefix --cwd' };
const UV: Wrapper = {
  valued: `--with --with-requirements --from -p --python --project --directory --group --extra
    --env-file --index --index-url`,
};

const WRAPPERS = new Map<string, Wrapper>([
  [
    'sudo',
    {
      valued: '-u --user -g --group -p --prompt -D --chdir -C -T',
      diverting: '-l -e -b -h --list --edit --background --host',
    },
  ],
  ['doas', { valued: '-u' }],
  ['env', { valued: '-u --unset -C --chdir', diverting: '-S --split-string' }],
  ['time', { valued: '-f --format -o --output' }],
  ['command', { diverting: '-v -V' }],
  ['exec', { valued: '-a' }],
  ['watch', { valued: '-n --interval' }],
  ['timeout', { valued: '-k --kill-after -s --signal', operands: 1 }],
  ['nice', { valued: '-n --adjustment' }],
  ['ionice', { valued: '-c --class -n --classdata' }],
  ['nohup', {}],
  ['stdbuf', { valued: '-i -o -e --input --output --error' }],
  ['unbuffer', {}],
  ['flock', { valued: '-w --wait --timeout -E', operands: 1 }],
  ['sshpass', { valued: '-p -f -d -P' }],
  ['proxychains', { valued: '-f' }],
  ['proxychains4', { valued: '-f' }],
  ['direnv exec', { operands: 1 }],
  ['uv run', UV],
  ['uvx', UV],
  ['pipx run', { valued: '--spec --python' }],
  ['pipenv run', {}],
  ['poetry run', {}],
  ['pdm run', {}],
  ['hatch run', {}],
  ['conda run', CONDA],
  ['mamba run', CONDA],
  ['micromamba run', CONDA],
]);

const split = (list?: string): string[] => list?.split(/\s+/) ?? [];

const CONTAINER_CALL = /^(?:docker|podman|nerdctl)(?:[ -]compose| container)? (run|exec)$/;
/** Nearly every option of these programs takes a value, so the exceptions are listed. */
const CONTAINER_SWITCHES = split(`--rm --interactive --tty --no-TTY --no-tty --privileged --init
  --read-only --quiet --no-deps --build --service-ports --remove-orphans --replace --detach`);
const CONTAINER_LETTERS = /^-[itTPqd]+$/;
/** They act on the cluster from anywhere. Others would act on the container's own files. */
const CLUSTER_CLIENTS = ['ansible-playbook', 'ansible', 'kubectl', 'etcdctl'];

/** The container in which a command runs. */
export interface Container {
  /** Undefined where a compose file or a running container decides it. */
  image: string | undefined;
  /** It starts with nothing from earlier runs but its mounts. */
  isFresh: boolean;
  /** The values of its `--volume`, `--mount` and `--volumes-from`. */
  mounts: string[];
  /** It is told where to keep Ansible's facts. */
  setsFactCache: boolean;
  /** Where its relative paths start. */
  folder: string;
}

export interface Unwrapped extends Command {
  container?: Container;
}

export function programOf(words: readonly Word[]): string {
  return words[0]?.text.split('/').at(-1) ?? '';
}

function assign(environment: Command['environment'], word: Word): boolean {
  const [, name, text] = /^([A-Za-z_]\w*)=([^]*)$/.exec(word.text) ?? [];
  if (name !== undefined) environment.set(name, { ...word, text: text! });
  return name !== undefined;
}

function insideWrapper(command: Command): Unwrapped | undefined {
  const program = programOf(command.words);
  const name = WRAPPERS.has(program) ? program : `${program} ${command.words[1]?.text}`;
  const wrapper = WRAPPERS.get(name);
  if (!wrapper) return undefined;

  // watch hands its words to a shell, which reads them again.
  if (program === 'watch' && command.words.some(({ text }) => /[;&|<>`$]/.test(text)))
    return undefined;

  const environment = new Map(command.environment);
  let index = split(name).length;
  for (; index < command.words.length; index += 1) {
    const word = command.words[index]!;
    const next = command.words[index + 1]?.text ?? '';
    if (split(wrapper.diverting).includes(word.text.split('=')[0]!)) return undefined;
    if (program === 'env' && ['-i', '-', '--ignore-environment'].includes(word.text))
      environment.clear();
    if (program === 'env' && ['-u', '--unset'].includes(word.text)) environment.delete(next);
    if (program === 'time' && /^-(a?o|-o)/.test(word.text)) {
      const isRecord = /^(-o|--output)$/.test(word.text) && isScratchPath(next);
      if (!isRecord) return undefined;
    }
    if (split(wrapper.valued).includes(word.text)) index += 1;
    else if (!assign(environment, word) && !word.text.startsWith('-')) break;
  }
  return { words: command.words.slice(index + (wrapper.operands ?? 0)), environment };
}

/** Takes the options off the front of `line`. A switch's value is its own word. */
function takeContainerOptions(line: Word[]): [name: string, value: Word][] {
  const options: [string, Word][] = [];
  while (line[0]?.text.startsWith('-')) {
    const word = line.shift()!;
    const isSwitch = CONTAINER_SWITCHES.includes(word.text) || CONTAINER_LETTERS.test(word.text);
    const [, name, attached] = /^(--[^=]+(?==)|-[^-](?=.))=?([^]*)$/.exec(word.text) ?? [];
    if (isSwitch) options.push([word.text, word]);
    else if (name !== undefined) options.push([name, { ...word, text: attached! }]);
    else options.push([word.text, line.shift() ?? word]);
  }
  return options;
}

function talksToCluster(line: readonly Word[]): boolean {
  const program = programOf(unwrap({ words: [...line], environment: new Map() }).words);
  if (program !== 'sh' && program !== 'bash') return CLUSTER_CLIENTS.includes(program);
  return line.some(({ text }) => text.includes('ansible-playbook '));
}

/** Kubespray's guide opens a shell in the image, and the playbooks are typed there. */
export function opensShell(words: readonly Word[]): boolean {
  return words.length === 1 && ['sh', 'bash'].includes(programOf(words));
}

/** `$(pwd)` is the folder in which commands are run. */
function mountText({ text, substitutions }: Word): string {
  const isHere = substitutions.join() === 'pwd' && text.split(UNKNOWN).length === 2;
  return isHere ? text.replace(UNKNOWN, '.') : text;
}

function insideContainer(command: Command): Unwrapped | undefined {
  let call = programOf(command.words);
  if (!/^(docker|podman|nerdctl)/.test(call)) return undefined;
  const line = command.words.slice(1);
  for (let depth = 0; depth < 2 && !CONTAINER_CALL.test(call); depth += 1) {
    takeContainerOptions(line);
    call += ` ${line.shift()?.text}`;
  }
  const verb = CONTAINER_CALL.exec(call)?.[1];
  if (verb === undefined) return undefined;

  const options = takeContainerOptions(line);
  const valuesOf = (...names: string[]): Word[] =>
    options.filter(([name]) => names.includes(name)).map(([, value]) => value);
  // A detached container is still at work when the next step begins.
  const detaches = options.some(([name]) => name === '--detach' || /^-[itTPq]*d/.test(name));
  const [target, ...args] = line;
  const inside = [...valuesOf('--entrypoint').filter(({ text }) => text !== ''), ...args];
  const isSession = opensShell(inside) && /kubespray/.test(target?.text ?? '');
  if (detaches || !(isSession || talksToCluster(inside))) return undefined;

  const environment: Command['environment'] = new Map();
  for (const word of valuesOf('-e', '--env')) {
    // A bare name passes the caller's own value in.
    if (!assign(environment, word))
      environment.set(word.text, command.environment.get(word.text) ?? word);
  }
  const isFresh = verb === 'run';
  const container = {
    image: isFresh && !call.includes('compose') ? target?.text : undefined,
    isFresh,
    mounts: valuesOf('-v', '--volume', '--mount', '--volumes-from').map(mountText),
    folder: valuesOf('-w', '--workdir').at(-1)?.text ?? CONTAINER_FOLDER,
    setsFactCache: environment.has('ANSIBLE_CACHE_PLUGIN_CONNECTION'),
  };
  return { words: inside, environment, container };
}

/** The command that `sudo`, `env`, `uv run`, `docker run` and the like would run. */
export function unwrap(command: Command): Unwrapped {
  let current: Unwrapped = { words: command.words, environment: new Map(command.environment) };
  for (;;) {
    const inner = insideWrapper(current) ?? insideContainer(current);
    if (!inner) return current;
    current = { ...current, ...inner };
  }
}

function endsOf(mount: string): { source?: string; target?: string } {
  if (!/^\w+=/.test(mount)) return { source: mount.split(':')[0], target: mount.split(':')[1] };
  const field = (names: string): string | undefined =>
    new RegExp(`(?:^|,)(?:${names})=([^,]*)`).exec(mount)?.[1];
  return { source: field('source|src'), target: field('dst|destination|target') };
}

/** The controller's own path to a file in the container. Undefined where no mount leads there. */
export function onController({ mounts, folder }: Container, path: string): string | undefined {
  const whole = joinPath(folder, path);
  const [nearest] = mounts
    .map(endsOf)
    .flatMap(({ source = '', target }) => {
      const rest = target === undefined ? undefined : pathBelow(target, whole);
      return rest !== undefined && /^[/~.]/.test(source) ? [{ source, rest }] : [];
    })
    .sort((a, b) => a.rest.length - b.rest.length);
  return nearest && joinPath(nearest.source, nearest.rest);
}

/** The containers in which a script runs Ansible or a client of the cluster. */
export function containersIn(script: string): Container[] {
  try {
    const commands = parseScript(script).pipelines.flatMap((pipeline) => pipeline.commands);
    return commands.flatMap((command) => unwrap(command).container ?? []);
  } catch (error) {
    if (error instanceof UnreadableShell) return [];
    throw error;
  }
}
