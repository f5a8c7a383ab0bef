import { ciliumNamesTheFirst, endpoint, ETCD_PORTS, formerMachine } from '../../inventory';
import { listed, type Machine } from '../../model';
import { allOf, sh } from '../../shell';
import { plainWorkersLimit } from '../shared/api-access';
import { CONTROLLER, onHosts, type Drafting } from '../shared/drafting';
import { askIfReady, kubectl, localKubectl, onEachHost } from '../shared/tools';

function endpoints(machines: readonly Machine[], port: number): string[] {
  const addresses = machines.flatMap(({ address, bindAddress }) => [address, bindAddress]);
  return [...new Set(addresses.flatMap((address) => (address ? [endpoint(address, port)] : [])))];
}

function dialled(machines: readonly Machine[], port: number): string[] {
  return machines.flatMap(({ address }) => (address ? [endpoint(address, port)] : []));
}

/** The endpoints that `hosts` had at the start and that none of `present` has now. */
function vacated(
  draft: Drafting,
  hosts: readonly string[],
  present: Machine[],
  port: number,
): string[] {
  const inUse = new Set(endpoints(present, port));
  const before = [...hosts.map(draft.initial.machine), ...draft.state.former.map(formerMachine)];
  return endpoints(before, port).filter((one) => !inUse.has(one));
}

export function checkCertificateNames(draft: Drafting, host: string): void {
  const { kubeCertDir, balancer, externalCa } = draft.cluster.settings;
  const { address, nodeName } = draft.cluster.machine(host);
  // openssl spells IPv6 addresses its own way, so those are left to the reader.
  const names = [nodeName, address ?? '', ...(balancer?.names ?? [])].filter(
    (name) => name !== '' && !name.includes(':'),
  );
  draft.check(
    {
      task: 'certificate',
      about: host,
      title: `Check the API server certificate’s names on ${host}`,
      where: onHosts(host),
      why: 'Clients refuse an API server whose certificate lacks the name that they dial. Names of removed hosts stay in it, and do no harm.',
      expected: `The list holds ${listed(names)}.`,
      onFailure: externalCa
        ? 'With kube_external_ca_mode Kubespray issues no certificate: have your CA issue one with these names.'
        : 'Run cluster.yml again: it reissues the certificate when a name is missing.',
    },
    sh`openssl x509 -in ${`${kubeCertDir}/apiserver.crt`} -noout -ext subjectAltName`,
    { type: 'text', includes: names, excludes: [] },
  );
}

export function checkApiServer(draft: Drafting, host: string, version?: string): void {
  const { cluster } = draft;
  const named = version === undefined ? [] : [`v${version}`];
  draft.check(
    {
      task: 'api-server',
      about: host,
      title: `Check that the API server on ${host} is ready${version ? `, and runs v${version}` : ''}`,
      where: onHosts(host),
      why: 'It asks this one server, where kubectl might reach another.',
      expected: `${version ? `"Server Version" is v${version}, then ` : ''}"ok". Allow a minute after a restart.`,
      onFailure: 'Touch no other control plane until it is.',
    },
    allOf([
      ...named.map(() => sh`${localKubectl(cluster, host)} version | grep Server`),
      askIfReady(cluster, host),
    ]),
    { type: 'text', includes: [...named, 'ok'], excludes: [] },
  );
}

export function checkEtcdServers(draft: Drafting, hosts: readonly string[]): void {
  const { cluster, members } = draft;
  const ports: number[] = [ETCD_PORTS.main.client];
  if (cluster.settings.eventsCluster) ports.push(ETCD_PORTS.events.client);
  const includes = ports.flatMap((port) => dialled(members, port));
  const excludes = ports.flatMap((port) => vacated(draft, draft.initial.etcdHosts, members, port));
  const areAllKnown = members.every(({ address }) => address !== null);
  for (const host of hosts) {
    draft.check(
      {
        task: 'check-etcd-servers',
        about: `${draft.phase}:${host}`,
        title: `Check --etcd-servers of the API server on ${host}`,
        where: onHosts(host),
        why: 'Reads the running process, not the manifest: only a restarted API server uses the new list.',
        expected: `An endpoint for each of ${listed(members.map((one) => one.host))} and no other, then "ok". Allow a minute after a restart.`,
        onFailure:
          'Touch no other control plane until this API server is back with the right list.',
      },
      allOf([
        sh`pgrep -a kube-apiserver | grep -o -e '--etcd-servers[^ ]*'`,
        askIfReady(cluster, host),
      ]),
      {
        type: 'text',
        includes: [...includes, 'ok'],
        excludes,
        ...(areAllKnown && { noOtherUrl: true }),
      },
    );
  }
}

function checkConfigMapsAvoid(
  draft: Drafting,
  excludes: string[],
  text: { title: string; why: string; onFailure: string },
): void {
  const { cluster, kubectlHost } = draft;
  const client = kubectl(cluster, kubectlHost);
  draft.check(
    {
      ...text,
      task: 'configmaps',
      about: draft.phase,
      where: onHosts(kubectlHost),
      expected: `A server line and a controlPlaneEndpoint line, and no line with ${excludes.join(' or ') || 'the address of a host that leaves'}.`,
    },
    allOf([
      sh`${client} -n kube-public get configmap cluster-info -o yaml | grep -e 'server:'`,
      sh`${client} -n kube-system get configmap kubeadm-config -o yaml | grep -e controlPlaneEndpoint -e 'https://'`,
    ]),
    { type: 'text', includes: ['server', 'controlPlaneEndpoint'], excludes },
  );
}

/** The plan repoints the ConfigMaps only from the first control plane; this proves that enough. */
export function checkJoinEndpointsBefore(draft: Drafting): void {
  const { settings } = draft.cluster;
  const unexpected = draft.controlPlanes.filter(
    ({ host }) =>
      (draft.leaving.has(host) || draft.down.has(host)) &&
      (settings.balancer !== undefined || !draft.joinEndpoints.has(host)),
  );
  if (unexpected.length === 0) return;
  const hosts = listed(unexpected.map(({ host }) => host));
  checkConfigMapsAvoid(draft, endpoints(unexpected, settings.apiPort), {
    title: `Check that joining hosts are not sent to ${hosts}`,
    why: 'cluster-info and kubeadm-config keep the API address from the day the cluster was made, whatever the inventory says now.',
    onFailure: `Edit that ConfigMap to name ${settings.balancer ? 'the balancer' : draft.kubectlHost} before going on.`,
  });
}

export function checkAdvertisedAddresses(draft: Drafting): void {
  const { cluster, controlPlanes, kubectlHost } = draft;
  const staying = controlPlanes.filter(
    ({ host }) => !draft.leaving.has(host) && !draft.down.has(host),
  );
  const includes = staying.flatMap(({ bindAddress }) => bindAddress ?? []);
  if (includes.length === 0 || !controlPlanes.some(({ host }) => draft.leaving.has(host))) return;
  const output = '--output=jsonpath={.endpoints[*].addresses[*]}{"\\n"}';
  draft.check(
    {
      task: 'advertised',
      title: 'Check that each API server that stays advertises its own address',
      where: onHosts(kubectlHost),
      why: 'Pods reach the API through these addresses. If all advertise the one that leaves, DNS and every controller lose the API with it.',
      expected: `The output holds ${listed(includes)}.`,
      onFailure:
        'Stop, and correct --advertise-address in kube-apiserver.yaml on the host that is missing.',
    },
    sh`${kubectl(cluster, kubectlHost)} -n default get endpointslice kubernetes ${output}`,
    { type: 'text', includes, excludes: [] },
  );
}

export function checkCiliumFollowed(draft: Drafting, leavingHost: string): void {
  const { cluster, initial, kubectlHost } = draft;
  const dialled = [initial.roles['control-plane'][0], ...draft.state.joinEndpoints];
  if (!ciliumNamesTheFirst(cluster) || !dialled.includes(leavingHost)) return;
  const client = sh`${kubectl(cluster, kubectlHost)} -n kube-system`;
  const output = '--output=jsonpath={..env[?(@.name=="KUBERNETES_SERVICE_HOST")].value}{"\\n"}';
  const { bindAddress } = initial.machine(leavingHost);
  draft.check(
    {
      task: 'cilium',
      title: `Check that Cilium no longer dials ${leavingHost}`,
      where: onHosts(kubectlHost),
      why: `On ${cluster.release.tag} each agent holds a copy of the API address, and would lose the API with ${leavingHost}.`,
      expected: `"successfully rolled out", then addresses, none of them that of ${leavingHost}.`,
      onFailure: `Do not remove ${leavingHost}. Wait for the rollout, or run cluster.yml again.`,
    },
    allOf([
      sh`${client} rollout status daemonset/cilium --timeout=600s`,
      sh`${client} get daemonset cilium ${output}`,
    ]),
    { type: 'text', includes: ['successfully'], excludes: bindAddress ? [bindAddress] : [] },
  );
}

export function checkLeftovers(draft: Drafting): void {
  const { initial, cluster } = draft;
  const excludes = [
    ...vacated(
      draft,
      initial.roles['control-plane'],
      draft.controlPlanes,
      cluster.settings.apiPort,
    ),
    ...vacated(draft, initial.etcdHosts, draft.members, ETCD_PORTS.main.client),
  ];
  checkConfigMapsAvoid(draft, excludes, {
    title: 'Check for leftovers in cluster-info and kubeadm-config',
    why: 'An old address here does no harm today, and breaks the next join.',
    onFailure: 'Replace the old address with kubectl edit configmap.',
  });
}

export function checkWorkerProxies(draft: Drafting): void {
  const { cluster, controlPlanes } = draft;
  const { localProxy, apiPort } = cluster.settings;
  const limit = plainWorkersLimit(draft);
  if (!localProxy || !limit) return;
  const file = localProxy.configFile;
  const tests = [
    ...dialled(controlPlanes, apiPort).map((one) => sh`grep -qF ${` ${one}`} ${file}`),
    // The count catches an old control plane too, and works where addresses are not known.
    sh`grep -c ${`^ *server .*:${apiPort}`} ${file} | grep -qx ${controlPlanes.length}`,
  ];
  const line = 'every proxy is current';
  draft.check(
    {
      task: 'proxies',
      title: `Check that each worker’s ${localProxy.type} proxy lists the control planes`,
      where: CONTROLLER,
      why: 'Each worker reaches the API through its own proxy. One with an old list loses the API when those hosts go.',
      expected: `No host fails, and the last line is "${line}". That means exactly ${listed(controlPlanes.map(({ host }) => host))}.`,
      onFailure: `Run cluster.yml with --tags=${localProxy.type} for the workers that failed; the kubelet then recreates the proxy pod.`,
      estimatedMinutes: 2,
    },
    allOf([
      onEachHost(cluster, draft.inventoryPath, limit, allOf(tests, 'one-line')),
      sh`echo ${line}`,
    ]),
    { type: 'last-line', line },
  );
}
