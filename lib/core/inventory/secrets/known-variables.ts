// No list of secrets' names is whole, so a viewer sees text only under a name that is known.
import { VARIABLE_KINDS } from '../releases/variable-record';
import { VARIABLE_RECORD } from '../releases/variables';
import { PLAN_VARIABLES } from '../variables/plan-variables';
import { isSecretName, MASK } from './names';

/** Kubespray reads these, or its documents name them, but it gives them no default. */
const WITH_NO_DEFAULT = `
  node_labels node_taints http_proxy https_proxy no_proxy additional_no_proxy https_proxy_cert_file
  files_repo registry_host yum_repo debian_repo ubuntu_repo upstream_dns_servers searchdomains
  nameservers etcd_access_ip local_as peers cluster_id calico_rr_id calico_group_id
  kube_vip_interface kube_apiserver_address calico_ip_auto_method flannel_interface`;

const LOCATION = /^(?:\w+_)?(?:rack|zone|region|datacenter|dc|site|room|row)$/;
const CONNECTION =
  /^ansible_(?:(?:ssh_)?(?:host|port|user|private_key_file|timeout|pipelining)|connection|python_interpreter|become(?:_user|_method|_exe|_flags)?|ssh_(?:common_|extra_)?args|(?:ssh_)?host_key_checking|shell_(?:type|executable)|remote_tmp|group_priority)$/;

/** Kubespray passes these on as they are, so it does not define what is inside. */
const PASSED_ON = /_values$|_(?:extra|env)_vars$|^registry_config$/;

const KUBESPRAY_NAMES: ReadonlySet<string> = new Set([
  ...VARIABLE_KINDS.flatMap((kind) => Object.keys(VARIABLE_RECORD[kind])),
  ...PLAN_VARIABLES,
  ...WITH_NO_DEFAULT.trim().split(/\s+/),
]);

export const isKubesprayVariable = (name: string): boolean => KUBESPRAY_NAMES.has(name);

/** Whether Ansible or any known release of Kubespray says what this variable holds. */
export function isKnownVariable(name: string): boolean {
  if (KUBESPRAY_NAMES.has(name)) return !PASSED_ON.test(name);
  return CONNECTION.test(name) || LOCATION.test(name);
}

/** The words of Kubespray's own names, which any run prints. */
export const kubesprayWords = (): string[] =>
  [...KUBESPRAY_NAMES].flatMap((name) => name.split('_'));

/**
 * A variable on a line of its own is read as a host's or a group's name, and names are shown
 * everywhere. So the value is taken out of such a name as soon as it is read.
 */
export function withoutMisplacedValue(name: string): string {
  const [variable = '', value, ...more] = name.split('=');
  if (value === undefined) return name;
  const isPlain = more.length === 0 && /^[\w./-]*$/.test(value);
  return isPlain && isKnownVariable(variable) && !isSecretName(variable)
    ? name
    : `${variable}=${MASK}`;
}
