import {
  addressOf,
  apiServerOf,
  deadMembers,
  etcdClustersOf,
  hasLostQuorum,
  memberLabel,
  startingFacts,
  type Fixes,
  type Live,
  type StartingFacts,
} from '../../evidence';
import {
  agree,
  listed,
  NO_INTENT,
  type Change,
  type Cluster,
  type ConfigMapName,
} from '../../model';
import { checkEtcdMembers } from '../checks/etcd';
import { repointConfigMap } from '../shared/api-access';
import { Drafting } from '../shared/drafting';
import { editEtcdServers } from '../shared/etcd-servers';
import { asEntries, asTitle, withNodeNames } from './entries';
import { joinListedHosts } from './join-steps';
import { deleteForgottenNode, forgottenMembers, removeForgottenMembers } from './removal-steps';

/** A drift of more hosts is another inventory's evidence, and each drift would carry the change. */
const MOST_HOSTS = 50;

/** Fixes are procedures, written with the planner's own steps and judged like any other. */
export class DriftChanges implements Fixes {
  private readonly start: StartingFacts;

  constructor(
    private readonly cluster: Cluster,
    private readonly live: Live,
    private readonly checkout: { inventoryPath: string; tag: string },
  ) {
    this.start = startingFacts(live);
  }

  matchMembers(): Change | undefined {
    const { cluster, live } = this;
    const { unjoined } = live.etcd;
    const strays = forgottenMembers(live);
    const staysDown = etcdClustersOf(live).some((etcd) =>
      deadMembers(etcd).some(({ host }) => host),
    );
    const areAllDead = strays.every(({ member }) => member.health === 'unhealthy');
    // A living stray may be a missing host at another address, and is needed while a host is down.
    if (!areAllDead && (staysDown || unjoined.length > 0)) return undefined;
    if (unjoined.length > 0 && staysDown) return undefined;
    // kubeadm makes a member only of a control plane that joins.
    const needsRebuild =
      this.standsFirst(unjoined) ||
      (unjoined.length > 0 && cluster.settings.etcdDeployment === 'kubeadm');
    if (needsRebuild) {
      return unjoined.length === 1 && strays.length === 0 ? this.rebuild(unjoined[0]!) : undefined;
    }
    const labels = [...new Set(strays.map(({ member }) => memberLabel(member)))];
    const parts = [
      ...(labels.length > 0 ? [`remove ${listed(labels)}`] : []),
      ...(unjoined.length > 0 ? [`join ${listed(unjoined)}`] : []),
    ];
    return this.write(`Match etcd to the inventory: ${parts.join(', and ')}`, (draft) => {
      removeForgottenMembers(draft, strays);
      if (unjoined.length > 0) joinListedHosts(draft, unjoined);
      const touchesMain = unjoined.length > 0 || strays.some(({ which }) => which === 'main');
      if (touchesMain) editEtcdServers(draft, this.apiServersToTell(draft));
    });
  }

  rebuild(host: string): Change | undefined {
    if (hasLostQuorum(this.live.etcd)) return undefined;
    const operations = [{ replace: { host, with: host } }];
    return { title: asTitle(`Rebuild ${host}`), unreachable: [host], operations };
  }

  join(hosts: string[]): Change | undefined {
    if (this.standsFirst(hosts)) return hosts.length === 1 ? this.rebuild(hosts[0]!) : undefined;
    if (hosts.length > MOST_HOSTS) return undefined;
    return this.write(`Join ${listed(hosts)}`, (draft) => joinListedHosts(draft, hosts));
  }

  deleteNode(name: string): Change | undefined {
    if (this.live.nodes.strangers.length > MOST_HOSTS) return undefined;
    const title = `Delete the forgotten Node ${name}`;
    return this.write(title, (draft) => deleteForgottenNode(draft, name));
  }

  setNodeNames(names: ReadonlyMap<string, string>): Change | undefined {
    if (names.size > MOST_HOSTS) return undefined;
    const text = withNodeNames(this.cluster.inventory, names);
    const hosts = [...names.keys()];
    const title = `Give ${listed(hosts)} the ${agree(hosts, 'name of its Node', 'names of their Nodes')}`;
    return text === undefined ? undefined : { title: asTitle(title), steps: [{ hosts: text }] };
  }

  rewriteEtcdServers(stale: string[]): Change | undefined {
    const { cluster, live, start } = this;
    const hosts = stale.filter((host) => !start.down.has(host));
    const isSettled =
      live.etcd.unjoined.length === 0 &&
      live.etcd.members.every(
        ({ host, started, learner }) =>
          host !== null && cluster.machine(host).address && started !== false && !learner,
      );
    if (!isSettled || hosts.length === 0) return undefined;
    return this.write(`Update --etcd-servers on ${listed(hosts)}`, (draft) => {
      checkEtcdMembers(draft);
      editEtcdServers(draft, hosts);
    });
  }

  repoint(name: ConfigMapName, address: string): Change | undefined {
    return this.write(`Point ${name} at a control plane`, (draft) => {
      const old = {
        ...this.cluster.machine(draft.kubectlHost),
        host: address,
        bindAddress: address,
      };
      repointConfigMap(
        draft,
        name,
        old,
        'A joining host dials the address that this ConfigMap holds.',
      );
    });
  }

  /** There a joining host would make new certificate authorities; a rebuild lists it last. */
  private standsFirst(hosts: readonly string[]): boolean {
    const { roles } = this.cluster;
    return hosts.some((host) => host === roles.etcd[0] || host === roles['control-plane'][0]);
  }

  /** Those not seen to list the inventory's members already. */
  private apiServersToTell(draft: Drafting): string[] {
    const { cluster, live } = this;
    const wanted = cluster.etcdHosts.map((host) => cluster.machine(host).address);
    if (cluster.settings.etcdDeployment === 'kubeadm' || wanted.includes(null)) return [];
    return draft.upHosts(draft.controlPlanes).filter((host) => {
      const seen = apiServerOf(cluster, live, host)?.etcdServers.map(addressOf);
      return seen?.toSorted().join() !== wanted.toSorted().join();
    });
  }

  private write(title: string, addSteps: (draft: Drafting) => void): Change | undefined {
    const { cluster, start } = this;
    if (hasLostQuorum(this.live.etcd)) return undefined;
    const draft = new Drafting({
      cluster,
      intent: NO_INTENT,
      live: this.live,
      preview: false,
      ...this.checkout,
      ...start,
    });
    draft.members = draft.members.filter(({ host }) => !start.unjoined.has(host));
    const outOfEvents = this.live.eventsEtcd?.unjoined ?? [];
    draft.eventsMembers = draft.eventsMembers.filter(({ host }) => !outOfEvents.includes(host));
    const canRun = [draft.members, draft.controlPlanes].every(
      (one) => draft.upHosts(one).length > 0,
    );
    if (!canRun) return undefined;
    addSteps(draft);
    return { title: asTitle(title), steps: draft.steps.flatMap(asEntries) };
  }
}
