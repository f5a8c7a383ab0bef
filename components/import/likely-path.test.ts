import { expect, test } from 'vitest';
import { likelyPath } from './likely-path';

test.each([
  ['Payments EU', 'kubespray/inventory/prod/hosts.ini', 'inventory/prod/hosts.ini'],
  ['Payments EU', 'inventory/hosts.ini', 'inventory/hosts.ini'],
  ['Payments EU', 'prod/hosts.yaml', 'inventory/prod/hosts.yaml'],
  ['Payments EU', 'inventory.ini', 'inventory/payments-eu/inventory.ini'],
  ['', 'inventory.ini', 'inventory/mycluster/inventory.ini'],
])('%j with %s is guessed to be at %s', (name, hostsFile, path) => {
  expect(likelyPath(name, hostsFile)).toBe(path);
});
