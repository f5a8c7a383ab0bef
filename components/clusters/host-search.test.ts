import { expect, test } from 'vitest';
import { hostSearch } from './host-search';

const HOSTS = [1, 2, 10].map((n) => ({
  name: `w${n}`,
  address: `192.0.2.${n}`,
  sshHost: null,
  roles: [],
  groups: n === 1 ? ['gpu'] : ['gpu', 'rack4'],
}));

test.each([
  ['', 'w1 w2 w10', ''],
  ['w1', 'w1 w10', ''],
  ['GPU rack4', 'w2 w10', ''],
  ['w1 rack4', 'w10', ''],
  ['w1 W2', 'w1 w2', ''],
  ['w1,w2,', 'w1 w2', ''],
  ['- w1\r\n- w2\r\n', 'w1 w2', ''],
  ['["w1", "192.0.2.2"]', 'w1 w2', ''],
  ['w1\tw7', 'w1', 'w7'],
  ['w7 w8', '', ''],
])('%j finds %j, and misses %j', (text, found, missed) => {
  const { matches, missing } = hostSearch(HOSTS, text);
  const names = HOSTS.filter(matches).map(({ name }) => name);
  expect([names.join(' '), missing.join(' ')]).toEqual([found, missed]);
});
