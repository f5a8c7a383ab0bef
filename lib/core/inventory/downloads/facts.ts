// The facts that decide what a host downloads, from what people call its processor and its system.
import { InputError, type Value, type ValueMap } from '../../model';

/** As `uname -m` spells them, by the name that images use. */
const MACHINES = new Map([
  ['amd64', 'x86_64'],
  ['arm64', 'aarch64'],
  ['arm', 'armv7l'],
  ['ppc64le', 'ppc64le'],
]);

const SYSTEMS = new Map<string, [distribution: string, family: string]>([
  ['debian', ['Debian', 'Debian']],
  ['ubuntu', ['Ubuntu', 'Debian']],
  ['rhel', ['RedHat', 'RedHat']],
  ['centos', ['CentOS', 'RedHat']],
  ['rocky', ['Rocky', 'RedHat']],
  ['almalinux', ['AlmaLinux', 'RedHat']],
  ['oracle', ['OracleLinux', 'RedHat']],
  ['fedora', ['Fedora', 'RedHat']],
  ['amazon', ['Amazon', 'RedHat']],
  ['openeuler', ['openEuler', 'RedHat']],
  ['opensuse', ['openSUSE Leap', 'Suse']],
  ['flatcar', ['Flatcar', 'Flatcar']],
]);

export function architectureFacts(name: string): ValueMap {
  const machine = MACHINES.get(name) ?? [...MACHINES.values()].find((one) => one === name);
  if (machine) return new Map([['ansible_architecture', machine]]);
  const known = [...MACHINES.keys()].join(', ');
  throw new InputError({ cause: `${name} is not a known architecture. Known ones: ${known}` });
}

/** `text` is such as `ubuntu-24.04`. */
export function systemFacts(text: string): ValueMap {
  const [, name = '', version = ''] = /^([a-z]+)-?(\d[\d.]*)$/.exec(text.toLowerCase()) ?? [];
  const [distribution, family] = SYSTEMS.get(name) ?? [];
  if (!distribution || !family) {
    const known = [...SYSTEMS.keys()].join(', ');
    const cause = `${text} is not a system and its version, such as debian-12. Known systems: ${known}`;
    throw new InputError({ cause });
  }
  return new Map<string, Value>([
    ['ansible_distribution', distribution],
    ['ansible_os_family', family],
    ['ansible_distribution_version', version],
    ['ansible_distribution_major_version', version.split('.')[0]!],
  ]);
}

const DECIDING =
  /^(ansible_(architecture|os_family|distribution(_(major_)?version)?)|is_fedora_coreos)$/;

/** From a host's file in Ansible's fact cache, or from `ansible -m setup --tree`. */
export function gatheredFacts(file: Value): ValueMap {
  const inner = file instanceof Map ? (file.get('ansible_facts') ?? file) : undefined;
  return new Map(inner instanceof Map ? [...inner].filter(([name]) => DECIDING.test(name)) : []);
}
