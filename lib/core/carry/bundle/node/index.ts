// node.sh: a plan's node jobs in POSIX shell, for a worker that has nothing but its system.
import {
  AT_THE_NODE,
  type Manifest,
  type NodeCopy,
  type NodeDownload,
  type NodeHost,
  type NodeJob,
  type NodeStep,
  type NodeStepOf,
} from '../../../model';
import { mirrorScript } from '../../../operations';
import { source, words } from '../script/text';
import { TAKING_A_COPY, USING_A_COPY } from './copying';
import { HELPERS, RUN } from './machinery';
import { MEMBERSHIP } from './membership';
import { SYSTEM } from './system';

const call = (...parts: (string | undefined)[]): string => words(parts.map((part) => part ?? ''));
const orOptional = (optional?: boolean): string[] => (optional ? ['optional'] : []);

const copied = ({ path, optional, ifItHolds }: NodeCopy): string =>
  call('copied', path, ...orOptional(optional), ...(ifItHolds ? [ifItHolds] : []));

const fetch = ({ url, inMirror, program, archive, insecure }: NodeDownload): string =>
  call('fetch', url, inMirror, program, archive, ...(insecure ? ['-k'] : []));

function installs(step: NodeStepOf<'files' | 'runtime'>, readers: string[]): string[] {
  return [
    `readers=${call(readers.join(' '))}`,
    ...step.downloads.map(({ program }) => call('installed', program)),
    ...step.copies.map(copied),
  ];
}

function joinOptions({ criSocket, ignoredErrors, skippedPhases }: NodeStepOf<'join'>): string[] {
  // The proxy's pod is in that folder already.
  const ignored = ignoredErrors.includes('all')
    ? ['all']
    : ['DirAvailable--etc-kubernetes-manifests', ...ignoredErrors];
  return [
    `--cri-socket=${criSocket}`,
    `--ignore-preflight-errors=${ignored}`,
    ...(skippedPhases.length > 0 ? [`--skip-phases=${skippedPhases}`] : []),
  ];
}

function statementsOf(step: NodeStep): string[] {
  switch (step.type) {
    case 'copy':
      return [
        call('copy_paths', ...step.paths),
        call('copy_programs', ...step.programFolders),
        call('copy_packages', ...step.packages),
      ];
    case 'fit':
      return [call('fit', String(step.memoryMb))];
    case 'mirror':
      return [
        `carries_mirror || (\n  ${mirrorScript(step.servers).text}\n  ) || fail 'the mirrors lack what is named above'`,
      ];
    case 'packages':
      return [call('packages', ...step.names)];
    case 'system':
      return [
        ...(step.setsHostname ? ['set_hostname'] : []),
        call('system', step.owner, step.group),
      ];
    case 'swap':
      return ['swap_off'];
    case 'modules':
      return step.modules.map(({ name, parameters, file, optional }) =>
        call('module', name, parameters, file, ...orOptional(optional)),
      );
    case 'sysctls':
      return step.values.map(({ name, value, optional }) =>
        call('setting', step.file, name, value, ...orOptional(optional)),
      );
    case 'files':
      return [
        ...step.folders.map(({ path, owner }) => call('folder', path, owner)),
        ...step.links.map(({ path, to }) => call('link', path, to)),
        ...installs(step, step.services),
      ];
    case 'services':
      return step.names.map((name) => call('service', name));
    case 'runtime':
      return [
        ...installs(step, ['containerd']),
        'service containerd',
        call('import_images', step.ctr),
      ];
    case 'api-proxy':
      return [step.config, step.manifest].map((path) => copied({ path }));
    case 'join':
      return [call('join_cluster', ...joinOptions(step))];
    case 'wait':
      return [call('wait_until_ready', String(step.seconds))];
    case 'reset':
      return [call('reset', ...step.paths)];
  }
}

/** What a later step needs, and could lack. It is all got before the first change. */
function preparationsOf(step: NodeStep): string[] {
  if (step.type === 'api-proxy')
    return [call('read_proxy', step.config, step.servers?.toSorted().join(' '))];
  return 'downloads' in step ? step.downloads.map(fetch) : [];
}

function functionOf({ verb, folders, steps }: NodeJob, index: number): string {
  const block = (step: NodeStep): string[] => [`begin ${step.type}`, ...statementsOf(step)];
  const looks = steps.filter(({ type }) => type === 'fit' || type === 'mirror');
  const lines = [
    ...looks.flatMap(block),
    ...(verb === 'join'
      ? ['begin downloads', ...steps.flatMap(preparationsOf), 'find_api', 'begin_changes']
      : []),
    ...steps.filter((step) => !looks.includes(step)).flatMap(block),
  ];
  const settings = Object.entries(folders).map(([name, path]) => `${name}=${call(path)}`);
  return `settings_${index}() { ${settings.join(' ')}; }\njob_${index}() {\n  ${lines.join('\n  ')}\n}`;
}

const argumentsOf = ({ verb, like }: NodeJob, { host }: NodeHost): string =>
  `${verb} ${host}${like === undefined ? '' : ` --like ${like}`}`;

function choiceOf(job: NodeJob, index: number, target: NodeHost): string {
  const values = {
    like: job.like,
    node_name: target.nodeName,
    node_ip: target.ip,
    ssh_host: target.sshHost,
    step: target.step && JSON.stringify(target.step),
  };
  const settings = Object.entries(values).map(([name, value]) => `${name}=${call(value)}`);
  return `    ${call(argumentsOf(job, target))}) job=job_${index} ${settings.join(' ')}; settings_${index} ;;`;
}

export function nodeScript(jobs: readonly NodeJob[], { digest, mirror }: Manifest): string {
  const choices = jobs.flatMap((job, index) => job.hosts.map((one) => choiceOf(job, index, one)));
  const usages = jobs.flatMap((job) => job.hosts.map((one) => `  ${argumentsOf(job, one)}`));
  return source`#!/bin/sh
# Does at a worker's console what one Quorate plan has for it. Try: sh ${AT_THE_NODE.script}
# Each step looks before it acts, so it can be run again. The plan's nodeJobs come first.
# shellcheck disable=SC2015,SC2016,SC2059,SC2317,SC2329
set -eu

digest=${call(digest)}
mirror=${call(mirror)}

choose_job() {
  case $1 in
${choices.join('\n')}
    *) return 1 ;;
  esac
}

list_jobs() { say ${words(usages)}; }

${jobs.map(functionOf).join('\n\n')}
${[HELPERS, TAKING_A_COPY, USING_A_COPY, SYSTEM, MEMBERSHIP, RUN].join('')}
main "$@"
`;
}
