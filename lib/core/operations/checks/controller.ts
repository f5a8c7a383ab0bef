import { encodeFile, sha256Hex } from '../../inventory';
import { allOf, sh } from '../../shell';
import { CONTROLLER, onHosts, type Drafting } from '../shared/drafting';
import { askIfReady, kubectl } from '../shared/tools';

/** A fork's galaxy.yml keeps the version that it came from, so only git can name it. */
function checkCheckout(draft: Drafting): void {
  const { tag } = draft;
  const isKnown = tag === draft.cluster.release.tag;
  const version = tag.replace(/^v/, '');
  draft.check(
    {
      task: 'kubespray-tag',
      title: `Check that the checkout is Kubespray ${tag}`,
      where: CONTROLLER,
      why: 'Flags and playbooks differ between releases, and a newer checkout upgrades what it touches. Run every controller step from this folder: its ansible.cfg holds the fact cache.',
      expected: isKnown ? `"version: ${version}".` : `The commit’s ID, tag or branch is ${tag}.`,
      onFailure: `Check out ${tag}, or plan again for the tag that you have.`,
    },
    isKnown ? sh`grep '^version:' galaxy.yml` : sh`git log -1 --format='%H %h %D'`,
    { type: 'text', includes: [isKnown ? version : tag], excludes: [] },
  );
}

export function checkController(draft: Drafting): void {
  const { release, inventory } = draft.cluster;
  const { from, below } = release.ansibleCore;
  checkCheckout(draft);
  draft.check(
    {
      task: 'ansible-version',
      title: 'Check the Ansible version',
      where: CONTROLLER,
      why: 'Each Kubespray release accepts one minor version of ansible-core.',
      expected: `ansible-core ${from} or later, and below ${below}.`,
      onFailure: `Install this checkout’s requirements.txt (ansible ${release.ansiblePackage}) in a virtual environment.`,
    },
    sh`ansible --version`,
    { type: 'ansible-version', from, below },
  );

  const hostsFile = inventory.source.files.find(({ path }) => path === inventory.source.hostsFile)!;
  const digest = sha256Hex(encodeFile(hostsFile));
  draft.check(
    {
      task: 'hosts-file',
      title: 'Check that the hosts file is the one planned against',
      where: CONTROLLER,
      why: 'With a wrong path Ansible only warns and runs on no host; with a changed file the steps below may be wrong.',
      expected: `The checksum is ${digest}.`,
      onFailure: 'Stop, and compare it with the planned file. If it has changed, plan again.',
    },
    sh`sha256sum ${draft.inventoryPath}`,
    { type: 'text', includes: [digest], excludes: [] },
  );
}

export function checkRunningVersion(draft: Drafting): void {
  const { cluster, kubectlHost } = draft;
  const { kubeVersion } = cluster.settings;
  const client = kubectl(cluster, kubectlHost);
  const version = kubeVersion === undefined ? 'the version in kube_version' : `v${kubeVersion}`;
  draft.check(
    {
      task: 'kube-version',
      title: `Check that the API is ready and runs ${version}`,
      where: onHosts(kubectlHost),
      why: 'Playbooks install the inventory’s version. If the cluster runs another, this change would upgrade it or skew it.',
      expected: `"Server Version" is ${version}, then "ok".`,
      onFailure: 'Stop. Set kube_version to the running version and plan again.',
    },
    allOf([sh`${client} version | grep Server`, askIfReady(cluster, kubectlHost)]),
    kubeVersion === undefined
      ? { type: 'read-by-person' }
      : { type: 'text', includes: [version, 'ok'], excludes: [] },
  );
}
