import { expect, test } from 'vitest';
import { laneLabels } from './lane-labels';

test.each([
  ['cp1 cp2', 'cp1 cp2'],
  ['cp1.dc1.example.internal cp2.dc1.example.internal', 'cp1 cp2'],
  ['cp.dc1.example cp.dc2.example', 'cp.dc1.example cp.dc2.example'],
  ['10.0.0.1 192.0.2.1', '10.0.0.1 192.0.2.1'],
  ['production-frankfurt-control-plane-1 cp2', 'production-…trol-plane-1 cp2'],
  [
    'production-zone-a-control-plane production-zone-b-control-plane',
    'production-zone-a-control-plane production-zone-b-control-plane',
  ],
])('%s are labelled %s', (hosts, labels) => {
  expect(laneLabels(hosts.split(' ')).join(' ')).toBe(labels);
});
