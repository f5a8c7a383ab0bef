import { expect, test } from 'vitest';
import { alarms, checkWith, CLUSTER_ID, memberList, read, status } from '@/test/evidence';
import { CONTROL_PLANES } from '@/test/plans';
import { refuseForeignEvidence } from './cluster-ids';

const idsIn = (text, known) => refuseForeignEvidence(read(text).observations, known);
const main = CLUSTER_ID.toString(16);
const foreign = memberList(CONTROL_PLANES, { clusterId: 0xabcn });

test('the two etcd clusters each keep their own ID', () => {
  const text = memberList() + memberList(CONTROL_PLANES, { events: true }) + alarms();
  expect(idsIn(text)).toEqual({ main, events: (CLUSTER_ID + 1n).toString(16) });
});

test('an ID other than the known one is refused, naming both', () => {
  expect(() => idsIn(foreign, { main })).toThrow(new RegExp(`another cluster.* abc, .*${main}`));
  expect(() => idsIn(alarms(), { main: 'abc' })).toThrow('another cluster');
});

test('outputs of two clusters are refused together', () => {
  expect(() => checkWith([foreign, status()])).toThrow('another cluster');
});

test('so are those of clusters on other ports', () => {
  const moved = (foreign + memberList()).replaceAll(':23', ':123');
  expect(() => idsIn(moved)).toThrow('another cluster');
});
