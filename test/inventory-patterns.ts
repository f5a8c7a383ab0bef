export const PATTERN_HOSTS =
  '[cp]\ncp[1:3]\n[workers]\nw[1:3]\nweb.example.com\n[gpu]\nw3\nw2\n[none]\n[v6]\n2001:db8::1\n';

/** Each pattern with the hosts that Ansible selects for it, in order. */
export const PATTERN_CASES: [string, string][] = [
  ['w2,cp', 'w2 cp1 cp2 cp3'],
  ['w1:w2 cp1', 'w1 w2 cp1'],
  ['!gpu,workers', 'w1 web.example.com'],
  ['workers:&gpu', 'w2 w3'],
  ['!workers:!v6', 'cp1 cp2 cp3'],
  ['w?', 'w1 w2 w3'],
  ['*.com', 'web.example.com'],
  ['cp[!2]', 'cp1 cp3'],
  ['g*', 'w3 w2'],
  ['~(cp|w)[12]', 'cp1 cp2 w1 w2'],
  ['cp[0]', 'cp1'],
  ['cp[-1]', 'cp3'],
  ['cp[1:]', 'cp2 cp3'],
  ['cp[0:1]', 'cp1 cp2'],
  ['cp[0:0]', 'cp1'],
  ['cp:!cp[0]', 'cp2 cp3'],
  ['2001:db8::1', '2001:db8::1'],
  ['none[0]', ''],
];
