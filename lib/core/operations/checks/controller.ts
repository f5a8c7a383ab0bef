import {
  adHocCall,
  besideHosts,
  collectionVersions,
  encodeFile,
  givenPath,
  hiddenValueTests,
  launcherOf,
  LIST_COLLECTION,
  playbookCall,
  secretsOf,
  sha256Hex,
} from '../../inventory';
import { listed, type Playbook, type Profile } from '../../model';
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

function checkCollection(draft: Drafting): void {
  const { tag } = draft;
  const versions = collectionVersions(tag, draft.cluster.release.tag);
  draft.check(
    {
      task: 'kubespray-tag',
      title: `Check that the collection is Kubespray ${tag}`,
      where: CONTROLLER,
      why: 'Flags and playbooks differ between releases, and a newer collection upgrades what it touches. Run every controller step from this folder, where the profile’s paths start.',
      expected: `Version ${versions.includes[0]}, and no other.`,
      onFailure: `Install ${tag} with ansible-galaxy and delete other copies, or plan again for the version that you have.`,
    },
    sh`${LIST_COLLECTION}`,
    { type: 'text', ...versions },
  );
}

function checkImage(draft: Drafting, { engine = 'docker', image }: Profile): void {
  const line = 'the image is here';
  draft.check(
    {
      task: 'kubespray-tag',
      title: `Check that ${engine} has the image ${image}`,
      where: CONTROLLER,
      why: `The image decides the release, and the plan is for ${draft.tag}. Run every controller step from this folder, where the mounts’ paths start.`,
      expected: `An ID, then "${line}".`,
      onFailure: `Pull it with ${engine} pull, or load it with ${engine} load.`,
    },
    allOf([sh`${engine} image inspect --format='{{.Id}}' ${image!}`, sh`echo ${line}`]),
    { type: 'last-line', line },
  );
}

function checkAnsible(draft: Drafting): void {
  const { release, inventory } = draft.cluster;
  const { from, below } = release.ansibleCore;
  const via = inventory.profile?.via ?? 'checkout';
  const launcher = via === 'container' ? launcherOf(draft.cluster, draft.inventoryPath) : [];
  const remedies: Partial<Record<Profile['via'], string>> = {
    collection: `Install Kubespray’s requirements.txt (ansible ${release.ansiblePackage}) in a virtual environment.`,
    container: `Use an image that is built from Kubespray ${release.tag}. A mount that starts with ./ needs Docker 23 or later.`,
  };
  draft.check(
    {
      task: 'ansible-version',
      title: 'Check the Ansible version',
      where: CONTROLLER,
      why: 'Each Kubespray release accepts one minor version of ansible-core.',
      expected: `ansible-core ${from} or later, and below ${below}.`,
      onFailure:
        remedies[via] ??
        `Install this checkout’s requirements.txt (ansible ${release.ansiblePackage}) in a virtual environment.`,
    },
    sh`${[...launcher, 'ansible', '--version']}`,
    { type: 'ansible-version', from, below },
  );
}

function checkHostsFile(draft: Drafting): void {
  const { inventory } = draft.cluster;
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

function checkExtraVars(draft: Drafting): void {
  const { inventory } = draft.cluster;
  const files = (inventory.extraVarFiles ?? []).map((one) => {
    const file = inventory.source.files.find(({ path }) => path === one.path)!;
    // A checksum would let a reader of the plan guess the secret.
    const isOpen = one.encrypted || secretsOf(inventory).mask(file.text) === file.text;
    const digest = isOpen ? sha256Hex(encodeFile(file)) : undefined;
    return { path: givenPath(one, draft.inventoryPath), digest };
  });
  if (files.length === 0) return;
  const results = files.map(
    ({ path, digest }) => `${path} ${digest ? `has the checksum ${digest}` : 'is listed'}`,
  );
  draft.check(
    {
      task: 'extra-vars',
      title: 'Check that the extra variables are those planned against',
      where: CONTROLLER,
      why: 'They outrank the whole inventory, and the steps below were written for their values.',
      expected: `${listed(results)}.`,
      onFailure: 'Stop, and compare them with the planned files. If one has changed, plan again.',
    },
    allOf(files.map(({ path, digest }) => (digest ? sh`sha256sum ${path}` : sh`ls ${path}`))),
    { type: 'text', includes: files.map(({ path, digest }) => digest ?? path), excludes: [] },
  );
}

/** A container is given the setting on its command line. */
function checkHashBehaviour(draft: Drafting): void {
  const { config, profile } = draft.cluster.inventory;
  if (!config?.mergesHashes || profile?.via === 'container') return;
  draft.check(
    {
      task: 'ansible-config',
      title: 'Check that Ansible merges mappings here',
      where: CONTROLLER,
      why: 'The repository’s ansible.cfg sets hash_behaviour = merge, and the plan’s values were worked out that way.',
      expected: 'The line ends in "merge".',
      onFailure: 'Run from the folder of that ansible.cfg, or export ANSIBLE_HASH_BEHAVIOUR=merge.',
    },
    sh`ansible-config dump | grep HASH_BEHAVIOUR`,
    { type: 'text', includes: ['merge'], excludes: [] },
  );
}

function checkWrappers(draft: Drafting): void {
  const wrappers = draft.cluster.inventory.profile?.playbooks ?? {};
  const playbooks = (Object.keys(wrappers) as Playbook[]).sort();
  if (playbooks.length === 0) return;
  const line = 'the wrappers load';
  const call = playbookCall(draft.cluster, draft.inventoryPath, playbooks);
  draft.check(
    {
      task: 'wrappers',
      title: 'Check that the wrapper playbooks load',
      where: CONTROLLER,
      why: 'The plan takes each for the Kubespray playbook that the profile says it imports. What else they do is not checked.',
      expected: `The last line is "${line}".`,
      onFailure: 'Correct the path in the profile, or the import that Ansible cannot find.',
    },
    allOf([sh`${call} --syntax-check`, sh`echo ${line}`]),
    { type: 'last-line', line },
  );
}

const MOST_WORKERS_ASKED = 5;

/** The hosts whose variables the plan's commands are written from. */
function decidingHosts({ cluster, leaving }: Drafting): string[] {
  const { roles } = cluster;
  const core = [...roles['control-plane'], ...roles.etcd];
  const workers = roles.worker.filter((host) => !core.includes(host));
  const asked = [...workers.slice(0, 1), ...workers.filter((host) => leaving.has(host))];
  return [...new Set([...core, ...asked.slice(0, MOST_WORKERS_ASKED)])];
}

/** With no profile, nothing says how Ansible gets the Vault password. */
function checkHiddenValues(draft: Drafting): void {
  const { cluster, inventoryPath } = draft;
  if (!cluster.inventory.profile && !cluster.inventory.config) return;
  const calls = hiddenValueTests(cluster, decidingHosts(draft)).map(({ hosts, files, tests }) => {
    const more = files.flatMap((path) => [
      '-e',
      `@${besideHosts(cluster.inventory, inventoryPath, path)}`,
    ]);
    const call = [...adHocCall(cluster, inventoryPath), ...more, `--limit=${hosts.join(',')}`];
    return sh`${call} -m assert -a ${JSON.stringify({ that: tests })}`;
  });
  if (calls.length === 0) return;
  const line = 'hidden values are as planned';
  draft.check(
    {
      task: 'hidden-values',
      title: 'Check the values that Quorate cannot read',
      where: CONTROLLER,
      why: 'Vault or ansible.cfg hides values that the plan depends on. Ansible compares them with what the plan assumes. It contacts no host and prints no value.',
      expected: `No host fails, and the last line is "${line}".`,
      onFailure:
        'Look for the failed assertion’s variables with ansible-vault view. Write those that are set in plain text, and plan again.',
    },
    allOf([...calls, sh`echo ${line}`]),
    { type: 'last-line', line },
  );
}

export function checkController(draft: Drafting): void {
  const { profile } = draft.cluster.inventory;
  if (draft.hasNoSsh) {
    checkHostsFile(draft);
    return checkExtraVars(draft);
  }
  if (profile?.via === 'container') checkImage(draft, profile);
  else if (profile?.via === 'collection') checkCollection(draft);
  else checkCheckout(draft);
  checkAnsible(draft);
  checkHostsFile(draft);
  checkExtraVars(draft);
  checkHashBehaviour(draft);
  checkWrappers(draft);
  checkHiddenValues(draft);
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
