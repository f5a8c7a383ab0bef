import { expect, test } from 'vitest';
import { findRelease, readInventory, runView } from '@/lib/core/inventory';
import { sourceFrom } from '@/test/inventory';
import { Dice, seeds } from '@/test/inventory-dice';
import { scratchFolder, writeSource } from '@/test/inventory-on-disk';
import { GENERATED_NAMES, generateVariablesCase } from '@/test/variables-generator';
import { asAnswer, resolveWithAnsible } from './support/ansible-variables';

const CASES = 300;
const CASES_WITH_REAL_PLAYS = 12;

/** Older releases map each old name in a play of its own; newer ones do it all in one task. */
const GROUP_ROUNDS = {
  'v2.26.0': [
    { kube_control_plane: ['kube-master'] },
    { kube_node: ['kube-node'] },
    { k8s_cluster: ['k8s-cluster'] },
  ],
  'v2.30.0': [
    {
      kube_control_plane: ['kube-master'],
      kube_node: ['kube-node'],
      k8s_cluster: ['kube_control_plane', 'kube_node', 'calico_rr'],
    },
  ],
};

const ROLE = {
  'defaults/main.yml':
    'bin_dir: /usr/local/bin\nkube_config_dir: /etc/kubernetes\nkube_cert_dir: "{{ kube_config_dir }}/ssl"\n',
  'vars/main.yml': 'containerd_min_version_required: 1.3.7\n',
};

test('generated inventories have the run-time groups and values that Ansible gives them', (context) => {
  const role = scratchFolder();
  writeSource(role, sourceFrom(ROLE));
  const questions = seeds(CASES).map((seed) => {
    const { files, extraVars } = generateVariablesCase(new Dice(seed));
    const tag = seed % 3 === 0 ? 'v2.26.0' : 'v2.30.0';
    return {
      tag,
      source: sourceFrom(files),
      names: [...GENERATED_NAMES, 'group_names'],
      roles: [role],
      extraVars,
      groupRounds: GROUP_ROUNDS[tag],
      runsGroupBy: seed <= CASES_WITH_REAL_PLAYS,
    };
  });
  const answers = resolveWithAnsible(context, questions);

  const counts = { known: 0, undefined: 0, unknown: 0 };
  questions.forEach(({ tag, source, names, extraVars }, index) => {
    const view = runView(
      readInventory(source),
      findRelease(tag),
      new Map(Object.entries(extraVars)),
    );
    const { groups, hosts } = answers[index];
    for (const group of ['kube_control_plane', 'kube_node', 'k8s_cluster', 'etcd']) {
      expect(view.groups.get(group)?.toSorted(), `seed ${index + 1}: ${group}`).toEqual(
        groups[group]?.toSorted(),
      );
    }
    for (const [host, name] of Object.keys(hosts).flatMap((each) =>
      names.map((one) => [each, one]),
    )) {
      const [ours, ansible] = [view.resolve(host, name), hosts[host][name]];
      const label = `seed ${index + 1}: ${name} on ${host}`;
      counts[ours.state] += 1;
      if (ours.state === 'known') expect(asAnswer(ours.value), label).toEqual(ansible);
      if (ours.state === 'undefined') expect(ansible, label).toEqual({ error: 'undefined' });
    }
  });
  console.info(`${CASES} inventories: ${JSON.stringify(counts)}`);
  expect(counts.unknown).toBeLessThan(counts.known / 10);
});
