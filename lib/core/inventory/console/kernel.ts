// The modules and sysctls that Kubespray gives a worker.
import type { NodeStepOf } from '../../model';
import { fieldOf } from '../downloads/host-variables';
import { toText } from '../variables/jinja/python';
import type { Worker } from './worker';

type Module = NodeStepOf<'modules'>['modules'][number];
type Sysctl = NodeStepOf<'sysctls'>['values'][number];

const fileOf = (name: string): string => `/etc/modules-load.d/${name}.conf`;

export function modulesOf(worker: Worker): NodeStepOf<'modules'> {
  const mode = worker.text('kube_proxy_mode');
  const lasting = (name: string): Module => ({ name, file: fileOf(name) });
  const modules: Module[] = [
    { name: 'br_netfilter', file: fileOf('kubespray-br_netfilter'), optional: true },
  ];
  if (mode === 'ipvs') {
    const names = worker.list('kube_proxy_ipvs_modules').map((name) => toText(name));
    modules.push(...names.map(lasting), { ...lasting('nf_conntrack'), optional: true });
  }
  if (mode === 'nftables') modules.push(lasting('nf_tables'));
  if (worker.flag('enable_nodelocaldns'))
    modules.push({ name: 'dummy', parameters: 'numdummies=0' });
  return { type: 'modules', modules };
}

/** A kubelet with protectKernelDefaults does not start under others. */
const KERNEL_DEFAULTS = {
  'kernel.keys.root_maxbytes': '25000000',
  'kernel.keys.root_maxkeys': '1000000',
  'kernel.panic': '10',
  'kernel.panic_on_oops': '1',
  'vm.overcommit_memory': '1',
  'vm.panic_on_oom': '0',
};

const WHERE_THE_KERNEL_HAS_THEM = [
  'fs.may_detach_mounts',
  ...['ip', 'arp', 'ip6'].map((kind) => `net.bridge.bridge-nf-call-${kind}tables`),
];

function additionalSysctls(worker: Worker): Sysctl[] {
  const optional = worker.flag('sysctl_ignore_unknown_keys') || undefined;
  return worker.list('additional_sysctl').map((entry) => {
    const [name = '', value = ''] = ['name', 'value'].map((key) => {
      const field = fieldOf(entry, key) ?? '';
      return toText(typeof field === 'boolean' ? Number(field) : field).trim();
    });
    if (!/^\w[\w.-]*$/.test(name) || !/^.+$/.test(value)) worker.unusable.add('additional_sysctl');
    return { name, value, optional };
  });
}

export function sysctlsOf(worker: Worker): NodeStepOf<'sysctls'> {
  const protects = worker.flag('kubelet_protect_kernel_defaults');
  const inKubespraysOrder: Sysctl[] = [
    { name: 'net.ipv4.ip_forward', value: '1' },
    ...Object.entries(protects ? KERNEL_DEFAULTS : {}).map(([name, value]) => ({ name, value })),
    ...additionalSysctls(worker),
    {
      name: 'net.ipv4.ip_local_reserved_ports',
      value: worker.text('kube_apiserver_node_port_range', '30000-32767'),
    },
    ...WHERE_THE_KERNEL_HAS_THEM.map((name) => ({ name, value: '1', optional: true })),
  ];
  return {
    type: 'sysctls',
    file: worker.path('sysctl_file_path', '/etc/sysctl.d/99-sysctl.conf'),
    values: [...new Map(inKubespraysOrder.map((one) => [one.name, one])).values()],
  };
}
