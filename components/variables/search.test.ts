import { expect, test } from 'vitest';
import { searchVariables } from './search';

const VARIABLES = ['kube_version', 'HTTP_PROXY', 'http_proxy', 'rackId'].map((name) => ({ name }));

test.each([
  ['KUBE_VERSION', '', 'kube_version', []],
  ['Proxy', '', 'proxy', ['HTTP_PROXY', 'http_proxy']],
  ['http_proxy', '', 'http_proxy', ['HTTP_PROXY']],
  ['rackid', '', 'rackId', []],
  ['ETCD_DATA_DIR', '', 'etcd_data_dir', []],
  ['Mine', 'Mine=1', 'Mine', []],
])('%s with -e %j means %s', (typed, extra, meant, others) => {
  const similar = others.map((name) => ({ name }));
  expect(searchVariables(VARIABLES, typed, extra)).toEqual({ meant, similar });
});
