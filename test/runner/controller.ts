import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { describeEdits, packBundle } from '@/lib/core/carry';
import { buildPlan, writePlan } from '@/lib/core/plan';
import { clusterFiles, CONTROL_PLANES, requestFor, WORKERS } from '@/test/plans';
import { writeFiles } from './files';
import { watch } from './process';

const BIN = resolve('test/runner/bin');

/** The stand-in kubectl is this cluster's own. */
export const fakeCluster = (layout = {}) =>
  clusterFiles({ ...layout, vars: { bin_dir: BIN, ...layout.vars } });

/** What `packBundle` needs for a change, but for the runner's bytes. */
export function bundleRequest(change, files = fakeCluster()) {
  const request = requestFor(Array.isArray(change) ? { operations: change } : change, { files });
  const { plan, inventories } = buildPlan(request);
  const steps = [...inventories].map(([id, { source }]) => ({ id, source }));
  return {
    plan,
    planText: writePlan(plan),
    edits: describeEdits(request.inventory.source, steps),
    includeSecrets: false,
    runbook: { mark: 'DRAFT' },
    runner: new Uint8Array(),
  };
}

/** A controller whose Ansible and kubectl are the scripts of test/runner/bin. */
export function openController(context, files = fakeCluster()) {
  const folder = mkdtempSync(join(tmpdir(), "quorate it's $here-"));
  const runners = [];
  context.onTestFinished(async () => {
    await Promise.all(runners.map((runner) => runner.kill()));
    rmSync(folder, { recursive: true });
  });
  const at = (path) => join(folder, path);
  const write = (more) => writeFiles(folder, more);
  const read = (path) => (existsSync(at(path)) ? readFileSync(at(path), 'utf8') : '');
  writeFiles(at('prod'), files);
  write({
    'kubespray/galaxy.yml': 'version: 2.30.0\n',
    'fake/version': '2.17.14',
    'fake/nodes': `${[...CONTROL_PLANES, ...WORKERS].join('\n')}\n`,
  });
  const env = { PATH: BIN + delimiter + process.env.PATH, FAKE: at('fake'), LC_ALL: 'C.UTF-8' };

  function start([program, ...args], { answer, env: more } = {}) {
    const options = { cwd: folder, env: { ...env, ...more }, detached: true };
    runners.push(watch(spawn(program, args, options), answer));
    return runners.at(-1);
  }
  return {
    at,
    write,
    read,
    start,
    hostsFile: at('prod/hosts.ini'),
    places: ['--kubespray-dir', 'kubespray', '--inventory', 'prod/hosts.ini'],
    remove: (path) => rmSync(at(path)),
    playbooks: () => read('fake/playbooks').split('\n').filter(Boolean),
    /** As `bundle.tar.gz`, and unpacked into `bundle/`. */
    receive(request) {
      write({ 'bundle.tar.gz': packBundle(request).bytes });
      mkdirSync(at('bundle'), { recursive: true });
      const argv = ['-xzf', 'bundle.tar.gz', '-C', 'bundle', '--strip-components=1'];
      execFileSync('tar', argv, { cwd: folder });
    },
  };
}
