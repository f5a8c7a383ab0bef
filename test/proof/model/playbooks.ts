import { need } from './cluster';
import { removeMember } from './etcd';
import { runCluster, runScale, runUpgrade } from './install';

/** The hosts of a pattern of names, groups and `!` exclusions. */
export function select(cluster, pattern = 'all') {
  const groups = {
    ...cluster.groups,
    all: cluster.listed(),
    k8s_cluster: [...cluster.groups.kube_control_plane, ...cluster.groups.kube_node],
  };
  const expand = (term) => groups[term] ?? [term];
  const terms = pattern.split(',');
  const included = terms.filter((term) => !term.startsWith('!'));
  const excluded = terms.filter((term) => term.startsWith('!')).flatMap((t) => expand(t.slice(1)));
  const wanted = included.length > 0 ? included.flatMap(expand) : groups.all;
  return groups.all.filter((host) => wanted.includes(host) && !excluded.includes(host));
}

export function readArgv(argv) {
  const valueOf = (name) => argv.find((word) => word.startsWith(`${name}=`))?.split('=')[1];
  return {
    playbooks: argv.filter((word) => word.endsWith('.yml')),
    limit: valueOf('--limit'),
    tags: valueOf('--tags'),
    skipTags: valueOf('--skip-tags'),
    forks: valueOf('--forks'),
    vars: argv.includes('-e') ? JSON.parse(argv[argv.indexOf('-e') + 1]) : {},
    flush: argv.includes('--flush-cache'),
  };
}

function assertsOddCount(cluster, playbook, hosts, { tags }) {
  const { validatesEveryRun, factsPlaybookValidates } = cluster.release;
  if (playbook === 'playbooks/facts.yml') return factsPlaybookValidates;
  if (validatesEveryRun) return true;
  if (['remove-node.yml', 'playbooks/boilerplate.yml'].includes(playbook)) return false;
  if (tags && !tags.includes('preinstall')) return false;
  // Before that the assert is in the preinstall role, which scale.yml runs on k8s_cluster only.
  const reached = playbook === 'scale.yml' ? select(cluster, 'k8s_cluster') : hosts;
  return cluster.groups.etcd.some((host) => hosts.includes(host) && reached.includes(host));
}

function gather(cluster, hosts) {
  need(!hosts.some((host) => cluster.down.has(host)), 'a host in the play is down');
  for (const host of hosts) cluster.facts.add(host);
}

function gatherOnly(cluster, hosts, { playbooks }) {
  const hasClusterGroup =
    cluster.clusterGroup ||
    cluster.release.factsPlaybookValidates ||
    playbooks.includes('playbooks/boilerplate.yml');
  gather(cluster, hasClusterGroup ? hosts : hosts.filter((h) => cluster.groups.etcd.includes(h)));
}

function removeEtcdMember(cluster, host, vars) {
  const [first] = cluster.groups.etcd;
  const { removalNeedsNode, removalNeedsPeerUrl, removalSkipsUnknownMember } = cluster.release;
  need(cluster.isMember(first) && !cluster.down.has(first), 'etcdctl runs on no live member');
  need(first !== host, 'the first etcd host cannot be removed');
  if (removalNeedsNode) need(cluster.nodes.has(host), 'the member lookup needs a Node');

  let address = cluster.addresses.get(host);
  if (removalNeedsPeerUrl) {
    need(vars.etcd_peer_url || cluster.facts.has(host), 'etcd_peer_url needs cached facts');
    if (vars.etcd_peer_url) address = new URL(vars.etcd_peer_url).hostname;
  }
  if (cluster.members.has(address) || !removalSkipsUnknownMember) removeMember(cluster, address);
}

function removeNode(cluster, hosts, { vars }) {
  need(vars.node, 'node is missing');
  const wipes = vars.reset_nodes !== false;
  if (wipes) gather(cluster, hosts);
  const [first] = cluster.groups.kube_control_plane;
  const leaving = select(cluster, vars.node).filter((host) => hosts.includes(host));
  const members = leaving.filter((host) => cluster.groups.etcd.includes(host));
  need(members.length <= 1, 'two members cannot be removed at once');

  for (const host of leaving) {
    need(cluster.serves(first), 'the first control plane does not serve');
    need(host !== first, 'the first control plane cannot be removed');
    const named = cluster.adminConfs.get(first);
    need(
      !named || (named !== cluster.addresses.get(host) && cluster.answers(named)),
      'admin.conf names a host that is gone',
    );
    if (cluster.down.has(host) && cluster.nodes.has(host)) {
      need(vars.allow_ungraceful_removal, 'the drain of a dead Node never ends');
    }
    if (!wipes) cluster.risks.add('ungraceful-removal');
    if (members.includes(host)) removeEtcdMember(cluster, host, vars);
    cluster.wipe(host);
    if (cluster.nodes.has(host)) need(cluster.serves(first), 'no API is left to delete the Node');
    cluster.nodes.delete(host);
  }
}

const gathering = (play) => (cluster, hosts, run) => {
  gather(cluster, hosts);
  play(cluster, hosts, run);
};

const PLAYBOOKS = {
  'playbooks/boilerplate.yml': () => {},
  'playbooks/facts.yml': gatherOnly,
  'cluster.yml': gathering(runCluster),
  'scale.yml': gathering(runScale),
  'upgrade-cluster.yml': gathering(runUpgrade),
  'reset.yml': gathering((cluster, hosts) => hosts.forEach((host) => cluster.wipe(host))),
  'remove-node.yml': removeNode,
};

export function runPlaybooks(cluster, argv) {
  const run = readArgv(argv);
  const hosts = select(cluster, run.limit);
  need(hosts.length > 0, 'the limit matches no host');
  // ansible-core 2.19 flushes before it applies the limit.
  if (run.flush) cluster.facts.clear();
  for (const playbook of run.playbooks) {
    if (!run.vars.ignore_assert_errors && assertsOddCount(cluster, playbook, hosts, run)) {
      need(cluster.groups.etcd.length % 2 === 1, 'Kubespray asserts an odd number of etcd hosts');
    }
    PLAYBOOKS[playbook](cluster, hosts, run);
  }
}
