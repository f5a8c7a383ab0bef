import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isContained, judgeCheck, needsPlannedPath, unattendedArgv } from '@/lib/core/carry';
import { collectionVersions, LIST_COLLECTION } from '@/lib/core/inventory';
import { END_OF_OUTPUT, hasNoSsh } from '@/lib/core/model';
import { warn } from '../output';
import { withHome } from './invocations';
import { runProgram } from './programs';
import type { Session } from './session';

const KUBESPRAY_CODE = ['roles', 'playbooks', 'library', 'plugins', ':(glob)*.yml'];
const STEERING = ['ANSIBLE_RUN_TAGS', 'ANSIBLE_SKIP_TAGS'];

/** galaxy.yml names a release long before and after its tag, so git is asked as well. */
async function differsFromTag({ plan, checkout: cwd }: Session): Promise<boolean> {
  if (!existsSync(join(cwd, '.git'))) return false;
  const { tag } = plan.kubespray;
  const argv = ['git', 'diff', '--quiet', '--end-of-options', tag, '--', ...KUBESPRAY_CODE];
  const { exitCode } = await runProgram(argv, { cwd });
  if (exitCode > 1) warn([`warning: git could not compare the checkout with ${tag}.`]);
  return exitCode === 1;
}

async function releaseFault({ plan, checkout }: Session): Promise<string | undefined> {
  const { tag, treatedAs } = plan.kubespray;
  const galaxy = join(checkout, 'galaxy.yml');
  if (!existsSync(galaxy)) return `${checkout} has no galaxy.yml, so it is no Kubespray checkout.`;
  if (treatedAs) {
    const log = await runProgram(['git', 'log', '-1', '--format=%H %h %D'], { cwd: checkout });
    const { outcome } = judgeCheck(
      { type: 'text', includes: [tag], excludes: [] },
      log.output,
      log,
    );
    if (outcome === 'pass') return undefined;
    return `The plan is for Kubespray ${tag}, and git says of the checkout: ${log.output.trim()}`;
  }
  const version = /^version:\s*["']?v?([^\s"']+)/m.exec(readFileSync(galaxy, 'utf8'))?.[1];
  if (`v${version}` === tag) return undefined;
  return `The plan is for Kubespray ${tag}, but ${galaxy} says ${version ? `v${version}` : 'no version'}.`;
}

async function checkoutFault(session: Session): Promise<string | undefined> {
  const fault = await releaseFault(session);
  if (fault || session.options.allowModifiedKubespray || !(await differsFromTag(session)))
    return fault;
  return `The checkout’s playbooks or roles differ from ${session.plan.kubespray.tag}. Check that tag out, or pass --allow-modified-kubespray if the changes are yours.`;
}

async function collectionFault({ plan, checkout }: Session): Promise<string | undefined> {
  const { tag, treatedAs } = plan.kubespray;
  const ran = await runProgram(LIST_COLLECTION, { cwd: checkout });
  const expectation = { type: 'text', ...collectionVersions(tag, treatedAs) } as const;
  if (judgeCheck(expectation, ran.output + END_OF_OUTPUT, ran).outcome === 'pass') return undefined;
  return `The plan is for Kubespray ${tag} alone, but ansible-galaxy says: ${ran.output.trim()}`;
}

/** An image's name is in every command, so it needs no gate of its own. */
async function kubesprayFault(session: Session): Promise<string | undefined> {
  const via = session.plan.profile?.via ?? 'checkout';
  if (via === 'container') return undefined;
  return via === 'collection' ? collectionFault(session) : checkoutFault(session);
}

function pathFault({ plan, checkout, options }: Session): string | undefined {
  if (!needsPlannedPath(plan)) return undefined;
  // Ansible looks beside the path as given, even where the hosts file is itself a link.
  const placeOf = (path: string): string =>
    existsSync(path) ? join(realpathSync(dirname(path)), basename(path)) : path;
  const planned = resolve(checkout, plan.inventory.path);
  if (placeOf(planned) === placeOf(resolve(options.inventory))) return undefined;
  return `The commands read ${plan.inventory.path} from ${checkout}, and --inventory names another file.`;
}

async function ansibleFault({ plan, checkout }: Session): Promise<string | undefined> {
  const argv = [...(plan.controller?.launcher ?? []), 'ansible-playbook', '--version'];
  const ran = await runProgram(withHome(unattendedArgv(plan, argv)), { cwd: checkout });
  const expectation = { type: 'ansible-version', ...plan.kubespray.ansibleCore } as const;
  const { outcome, summary } = judgeCheck(expectation, ran.output, ran);
  if (outcome === 'pass') return undefined;
  return `Ansible does not suit Kubespray ${plan.kubespray.tag}. ${summary}`;
}

function environmentFaults({ plan, checkout }: Session): string[] {
  if (isContained(plan)) return [];
  const config = process.env.ANSIBLE_CONFIG;
  if (config && ![checkout, join(checkout, 'ansible.cfg')].includes(resolve(checkout, config))) {
    warn([
      'warning: ANSIBLE_CONFIG replaces the checkout’s ansible.cfg, which sets the fact cache.',
    ]);
  }
  const isOpenToAll = !config && (statSync(checkout).mode & 0o002) !== 0;
  return [
    ...STEERING.filter((name) => process.env[name]).map(
      (name) => `${name} is set, which would change what the playbooks do. Unset it.`,
    ),
    ...(isOpenToAll
      ? [`Anyone can write to ${checkout}, so Ansible would ignore its ansible.cfg. Run chmod o-w.`]
      : []),
  ];
}

/** Every way in which this controller is not the one that the plan needs. */
export async function controllerFaults(session: Session): Promise<string[]> {
  if (hasNoSsh(session.plan)) {
    const faults = [pathFault(session), session.inventory.fault(session.ledger.progress)];
    return faults.filter((fault) => fault !== undefined);
  }
  const faults = [
    await kubesprayFault(session),
    // An engine would make the folders of mounts that are missing.
    pathFault(session) ?? (await ansibleFault(session)),
    session.inventory.fault(session.ledger.progress),
  ];
  return [...faults.filter((fault) => fault !== undefined), ...environmentFaults(session)];
}
