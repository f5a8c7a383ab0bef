const LONGEST_LABEL = 24;

function shortened(name: string): string {
  if (name.length <= LONGEST_LABEL) return name;
  const tail = LONGEST_LABEL / 2;
  return `${name.slice(0, tail - 1)}…${name.slice(-tail)}`;
}

const withoutDomain = (name: string): string =>
  /^[\d.]+$/.test(name) ? name : name.split('.')[0]!;

/** The shortest form of the hosts' names that still tells them apart. */
export function laneLabels(hosts: readonly string[]): readonly string[] {
  const bare = hosts.map(withoutDomain);
  const forms = [bare.map(shortened), bare, hosts.map(shortened)];
  return forms.find((labels) => new Set(labels).size === hosts.length) ?? hosts;
}
