/** What one Kubespray tag does. Fields name behaviours; nothing else compares versions. */
export interface Release {
  tag: string;
  /** The facts come from unreleased source. */
  provisional: boolean;
  ansibleCore: { from: string; below: string };
  /** The pin of the `ansible` package in `requirements.txt`. */
  ansiblePackage: string;
  /** Spelt as the release wants `kube_version` spelt. */
  kubeVersion: { default: string; minimum: string; leadingV: 'required' | 'rejected' };
  behaviour: Behaviour;
}

export interface Behaviour {
  /** `k8s_cluster` is built while a playbook runs, so it need not be written. */
  buildsClusterGroup: boolean;
  /** `playbooks/facts.yml` builds groups and validates before it gathers. */
  factsPlaybookValidates: boolean;
  /** `preinstall` asserts on etcd hosts inside the limit; `validate-inventory` on any run. */
  evenEtcdAssert: 'preinstall' | 'validate-inventory';
  /** A limited run asserts that hosts outside the limit have cached facts. */
  assertsFactCache: boolean;
  /** A limited run forgets the facts' addresses of hosts outside the play, whatever is cached. */
  limitHidesAddresses: boolean;
  removalWithoutNode: 'resets-workers' | 'refused';
  /** etcd restarts half its members at a time, not all at once. */
  throttlesEtcdRestarts: boolean;
  /** How `remove-node.yml` finds the etcd member of the leaving host. */
  memberLookup: 'ip-substring' | 'ip-word' | 'ip-exact' | 'node-then-ip' | 'peer-url';
  memberNotFound: 'skipped' | 'fails';
  /** `upgrade-cluster.yml` rewrites `--etcd-servers` and the `kubeadm-config` ConfigMap. */
  upgradeRefreshesEtcdServers: boolean;
  /** Which host `cluster.yml` treats as the first control plane. */
  firstControlPlane: 'first-listed-node' | 'first-in-inventory';
  /** A join reads the certificate key from the inventory's first control plane, whichever uploaded it. */
  readsKeyFromInventoryFirst: boolean;
  /** `cluster.yml` fails unless every control plane in the group is Ready. */
  waitsForAllControlPlanes: boolean;
  /** When Cilium makes workers of a kubeadm-etcd cluster fetch etcd certificates. */
  ciliumNeedsEtcd: 'always' | 'unless-crd';
  /** `remove_node.yml` and `upgrade_cluster.yml` also exist at the root. */
  hasUnderscorePlaybooks: boolean;
  /** Gathering facts is a playbook of its own, `playbooks/internal_facts.yml`. */
  hasInternalFacts: boolean;
  /** `scale.yml` runs the same etcd plays as `cluster.yml`. */
  scaleSharesEtcdPlays: boolean;
  /** A string such as `-e flag=true` in a bare conditional is an error, not a truthy value. */
  strictConditionals: boolean;
  /** The tag of the control-plane role in `cluster.yml`. */
  controlPlaneTag: 'master' | 'control-plane';
  /** The control-plane role points each control plane's kubeconfigs at its own API server. */
  repointsOwnKubeconfigs: boolean;
  /** Cilium's agents hold a copy of the API address that `cluster-info` had when it was rendered. */
  ciliumCopiesApiAddress: boolean;
  /** The etcd role installs etcd before it downloads it, so it cannot run by itself. */
  installsEtcdBeforeDownload: boolean;
  /** A joining member gets literal quotes in `ETCD_INITIAL_CLUSTER`, and cannot start. */
  quotesInitialCluster: boolean;
  /** A joining host's etcd-events is started before its member is added, and that failure is fatal. */
  startsEventsMemberEarly: boolean;
  /** A hardened kubelet's unit needs an uncached fact of every host, so a limited run fails. */
  hardeningNeedsAllHosts: boolean;
  /** `remove-node.yml -b` gathers facts on the controller as root. */
  removalNeedsControllerSudo: boolean;
  /** `preinstall` writes the hosts of `k8s_cluster` into `/etc/hosts`. */
  writesEtcHosts: boolean;
  /** With no balancer and no local proxy, the control-plane role fails on the balancer's name. */
  needsBalancerName: boolean;
  /** The etcd role reads every node's client certificate from the first etcd host, limit or not. */
  readsNodeCertificatesFromFirstMember: boolean;
}
