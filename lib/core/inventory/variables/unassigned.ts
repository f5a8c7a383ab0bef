// What a name means when nothing that Quorate can read assigns it.
import { isSetAtRunTime } from '../releases/variables';
import { Undefined, Unknown } from './jinja/operand';

const CONNECTION_SETTING =
  /^ansible_(host|port|user|password|connection|private_key_file|python_interpreter|become(_\w+)?|ssh_(?!host_key_\w+_public)\w+)$/;
const FACT = /^(ansible|facter|ohai|discovered|getent)_|^(gather_subset|module_setup)$/;
const SET_BY_ANSIBLE =
  /^(inventory_(dir|file)|playbook_dir|play_hosts|role_(name|names|path|uuid)|omit|item|vars|environment|range|dict|lipsum|cycler|joiner|namespace|lookup|query|q|now|undef|self)$/;

/** Inside a task Ansible fills in the connection settings that the inventory leaves out. */
export function isConnectionSetting(name: string): boolean {
  return CONNECTION_SETTING.test(name);
}

export function unassigned(name: string): Undefined | Unknown {
  if (isConnectionSetting(name)) return new Undefined(name);
  if (FACT.test(name))
    return new Unknown(`it depends on ${name}, which Ansible learns from the host`);
  if (SET_BY_ANSIBLE.test(name))
    return new Unknown(`it depends on ${name}, which Ansible sets for each run`);
  if (isSetAtRunTime(name))
    return new Unknown(`it depends on ${name}, which Kubespray may set while it runs`);
  return new Undefined(name);
}
