import { readArgv } from './model/playbooks';

const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;
const isActive = ({ kind }) => ['inventory', 'playbook', 'command'].includes(kind);

function commandOf({ playbooks, limit, tags, skipTags, forks, vars, flush }) {
  const words = ['ansible-playbook', '-i', 'inventory/prod/hosts.ini', '-b', ...playbooks];
  if (limit) words.push(`--limit=${limit}`);
  if (tags) words.push(`--tags=${tags}`);
  if (skipTags) words.push(`--skip-tags=${skipTags}`);
  if (forks) words.push(`--forks=${forks}`);
  if (flush) words.push('--flush-cache');
  if (Object.keys(vars).length > 0) words.push('-e', JSON.stringify(vars));
  return words.map(quote).join(' ');
}

function without(vars, ...names) {
  return Object.fromEntries(Object.entries(vars).filter(([name]) => !names.includes(name)));
}

function* playbookMutations(step, layout) {
  const run = readArgv(step.argv);
  const { vars, limit } = run;
  const changed = (kind, change) => ({ kind, entry: { run: commandOf({ ...run, ...change }) } });

  if (vars.node) {
    const others = [layout.controlPlanes[0], layout.etcd.at(-1), 'w2', 'kube_node', 'nobody'];
    for (const node of new Set([...others, `${vars.node},${layout.etcd.at(-1)}`])) {
      if (node !== vars.node) yield changed('change node', { vars: { ...vars, node } });
    }
    yield changed('change node', { vars: without(vars, 'node') });
  }
  if (limit) yield changed('drop the limit', { limit: undefined });
  for (const other of ['kube_control_plane', 'etcd', 'w2', `!${layout.controlPlanes.at(-1)}`]) {
    if (other !== limit) yield changed('change the limit', { limit: other });
  }
  if (run.forks) yield changed('drop --forks', { forks: undefined });
  if (vars.ignore_assert_errors) {
    yield changed('drop ignore_assert_errors', { vars: without(vars, 'ignore_assert_errors') });
  }
  for (const flag of ['reset_nodes', 'allow_ungraceful_removal', 'etcd_peer_url']) {
    if (flag in vars) yield changed('drop a dead-host flag', { vars: without(vars, flag) });
  }
}

/** Each address in a sed command in turn, plain or escaped, becomes one that no host has. */
function* addressMutations({ command, where }) {
  if (!/\bsed /.test(command)) return;
  for (const match of command.matchAll(/\d+\\?\.\d+\\?\.\d+\\?\.(\d+)/dg)) {
    const [from, to] = match.indices[1];
    const run = `${command.slice(0, from)}99${command.slice(to)}`;
    yield { kind: 'corrupt an address', entry: { run, on: where.hosts?.[0] } };
  }
}

/** Each mutant is a `steps` list for the plan's own operations. Checks and manual steps stay. */
export function* mutantsOf(plan, layout) {
  const entries = plan.steps.map(({ id }) => ({ generated: id }));
  const active = plan.steps.flatMap((step, index) => (isActive(step) ? [index] : []));

  for (const [position, index] of active.entries()) {
    const step = plan.steps[index];
    yield { kind: 'drop a step', what: step.id, steps: entries.toSpliced(index, 1) };

    const next = active[position + 1];
    if (next !== undefined) {
      const steps = entries.with(index, entries[next]).with(next, entries[index]);
      yield { kind: 'swap two steps', what: `${step.id} and ${plan.steps[next].id}`, steps };
    }

    if (step.kind === 'inventory') continue;
    const edits =
      step.kind === 'playbook' ? playbookMutations(step, layout) : addressMutations(step);
    for (const { kind, entry } of edits) {
      yield { kind, what: `${step.id}: ${entry.run}`, steps: entries.with(index, entry) };
    }
  }
}
