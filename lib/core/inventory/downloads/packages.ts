// The operating system's packages that Kubespray installs.
import type { Value } from '../../model';
import { orUnknown, Unknown } from '../variables/jinja/operand';
import type { HostVariables } from './host-variables';
import type { Gap } from './list-format';

export interface HostPackages {
  names: string[];
  unknown: Gap[];
}

const HAS_NO_PACKAGES = "{{ is_fedora_coreos or ansible_os_family.startswith('Flatcar') }}";

/** What tasks install outside the list `pkgs`, with the conditions of each. */
const OTHER_PACKAGES = new Map<string, Value>([
  ['epel-release', ['{{ epel_enabled | d(false) | bool }}', "{{ ansible_os_family == 'RedHat' }}"]],
]);

/** One condition that fails settles it, even beside one that is unknown. */
function isInstalled(host: HostVariables, conditions: Value): boolean | Unknown {
  if (!Array.isArray(conditions)) return new Unknown('its conditions are not a list');
  const answers = conditions.map((condition) => orUnknown(() => host.holds(condition)));
  return !answers.includes(false) && (answers.find((one) => one instanceof Unknown) ?? true);
}

export function packagesOfHost(host: HostVariables): HostPackages {
  const found: HostPackages = { names: [], unknown: [] };
  if (orUnknown(() => host.holds(HAS_NO_PACKAGES)) === true) return found;
  const listed = host.raw('pkgs');
  if (!(listed instanceof Map)) {
    const reason = 'the checkout has no list of them named pkgs';
    return { names: [], unknown: [{ kind: 'package', name: 'packages', reason }] };
  }
  // Before its packages joined the list, the time service had a task of its own.
  const timeService = orUnknown(() => host.text("{{ ntp_package if ntp_enabled else '' }}"));
  if (typeof timeService === 'string' && timeService && !listed.has(timeService))
    found.names.push(timeService);
  for (const [name, conditions] of [...listed, ...OTHER_PACKAGES]) {
    const answer = isInstalled(host, conditions);
    if (answer instanceof Unknown) {
      const isSystems = /ansible_(os_family|distribution)/.test(answer.reason);
      const reason = isSystems ? 'the operating system decides, and is not known' : answer.reason;
      found.unknown.push({ kind: 'package', name, reason });
    } else if (answer) {
      found.names.push(name);
    }
  }
  return found;
}
