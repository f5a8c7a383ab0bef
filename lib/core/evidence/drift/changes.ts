import { ETCD_PORTS, httpsUrl } from '../../cluster/address';
import { editInventory } from '../../inventory';
import type { Change, StepEntry } from '../../model/change';
import type { Cluster } from '../../model/cluster';
import type { EtcdMemberReport } from '../../model/live';
import { InputError } from '../../model/problem';
import { etcdctl, kubectl } from '../../planner/tools';
import { allOf, sh } from '../../render/shell';
import { maskText } from '../../secrets';
import { listed } from '../../text/words';
import type { Live } from '../live';
import type { LiveEtcd } from '../live/etcd';
import { etcdName, hasLostQuorum, memberLabel } from '../live/members';
import { snapshotCommand, survivorOf } from '../report/incident';
import type { Fixes } from './fixes';

/** A drift of many hosts at once is another inventory's evidence, not something to mend one by one. */
const MOST_INVENTORY_EDITS = 20;

export class DriftChanges implements Fixes {
  private edits = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly live: Live,
    private readonly inventoryPath: string,
  ) {}

  removeMember(etcd: LiveEtcd, member: EtcdMemberReport): Change | undefined {
    const on = survivorOf(etcd);
    if (on === undefined || hasLostQuorum(etcd)) return undefined;
    const client = etcdctl(this.cluster, on, etcd.which);
    const label = memberLabel(member);
    return {
      title: `Remove the forgotten member ${label} from ${etcdName(etcd)}`,
      steps: [
        {
          run: sh`${client} member list -w table`.text,
          on,
          title: `Check that ${member.id} is still the member at ${label}`,
        },
        { run: snapshotCommand(this.cluster, on), on, title: 'Take an etcd snapshot' },
        { manual: `Make sure that the machine at ${label} is off, or has been wiped` },
        {
          run: sh`${client} member remove ${member.id!}`.text,
          on,
          title: `Remove the member ${member.id}`,
        },
        {
          run: sh`${client} endpoint health --cluster -w table`.text,
          on,
          title: 'Check that every member is healthy',
        },
      ],
    };
  }

  rebuild(host: string): Change {
    return {
      title: `Rebuild ${host}`,
      unreachable: [host],
      operations: [{ replace: { host, with: host } }],
    };
  }

  joinMember(host: string): Change | undefined {
    const { roles } = this.cluster;
    // A host that stands first would make new certificate authorities.
    if (roles.etcd[0] === host || roles['control-plane'][0] === host) return undefined;
    const on = survivorOf(this.live.etcd);
    if (on === undefined) return undefined;
    return {
      title: `Join ${host} to etcd`,
      steps: [
        { run: snapshotCommand(this.cluster, on), on, title: 'Take an etcd snapshot' },
        {
          manual: `Make sure that ${this.cluster.settings.etcdDataDir} on ${host} holds no old data`,
        },
        this.playbook(['cluster.yml', '-e', 'etcd_retries=10']),
        {
          run: sh`${etcdctl(this.cluster, on)} member list -w table`.text,
          on,
          title: `Check that ${host} is a started member`,
        },
      ],
    };
  }

  joinWorker(host: string): Change | undefined {
    const { cluster } = this;
    const [on] = cluster.roles['control-plane'];
    if (on === undefined || cluster.rolesOf(host).join() !== 'worker') return undefined;
    const needsUpload =
      cluster.settings.etcdDeployment === 'kubeadm' && cluster.settings.nodesUseEtcd;
    const node = `node/${cluster.machine(host).nodeName}`;
    return {
      title: `Join ${host}`,
      steps: [
        this.playbook(['playbooks/boilerplate.yml', 'playbooks/facts.yml']),
        this.playbook(['scale.yml', `--limit=${needsUpload ? `${host},${on}` : host}`]),
        {
          run: sh`${kubectl(cluster, on)} get ${node} -o wide`.text,
          on,
          title: `Check that ${host} is Ready`,
        },
      ],
    };
  }

  setNodeName(host: string, name: string): Change | undefined {
    if (++this.edits > MOST_INVENTORY_EDITS) return undefined;
    const { inventory } = this.cluster;
    const textOf = ({ source }: typeof inventory): string =>
      source.files.find(({ path }) => path === source.hostsFile)!.text;
    try {
      const vars = new Map([['kube_override_hostname', name]]);
      const hosts = textOf(editInventory(inventory, [{ op: 'set-host-vars', host, vars }]));
      // A change can carry only the hosts file, and a report must not carry its secrets.
      if (hosts === textOf(inventory) || maskText(hosts) !== hosts) return undefined;
      return { title: `Give ${host} the name of its Node`, steps: [{ hosts }] };
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  rewriteEtcdServers(hosts: string[]): Change | undefined {
    const { cluster, live } = this;
    const addresses = cluster.etcdHosts.flatMap((host) => cluster.machine(host).address ?? []);
    const agrees =
      live.etcd.listedAt &&
      live.etcd.members.every(({ host }) => host) &&
      live.etcd.unjoined.length === 0;
    if (!agrees || addresses.length < cluster.etcdHosts.length) return undefined;
    const manifest = `${cluster.settings.manifestDir}/kube-apiserver.yaml`;
    const urls = addresses.map((address) => httpsUrl(address, ETCD_PORTS.main.client));
    const script = `s|--etcd-servers=.*|--etcd-servers=${urls.join(',')}|`;
    const edit = allOf([
      sh`cp ${manifest} /root/kube-apiserver.yaml.before`,
      sh`sed -i -e ${script} ${manifest}`,
    ]);
    return {
      title: `Update --etcd-servers on ${listed(hosts)}`.slice(0, 200),
      steps: hosts.flatMap((on) => [
        { run: edit.text, on, title: `Update --etcd-servers on ${on}` },
        {
          run: allOf([
            sh`pgrep -a kube-apiserver | grep -o -e '--etcd-servers[^ ]*'`,
            sh`${kubectl(cluster, on)} get --raw=/readyz`,
          ]).text,
          on,
          title: `Wait until the API server on ${on} is back with the new list`,
        },
      ]),
    };
  }

  private playbook(args: string[]): StepEntry {
    return { run: sh`ansible-playbook -i ${this.inventoryPath} -b ${args}`.text };
  }
}
