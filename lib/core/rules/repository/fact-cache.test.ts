import { expect, test } from 'vitest';
import { faultsIn, HOSTS, joinW4 } from '@/test/profiles';

test('a pasted procedure needs a fact cache with a collection', () => {
  const runs = ['facts', 'scale -l w4'].map(
    (end) => `ansible-playbook -i ${HOSTS} -b kubernetes_sigs.kubespray.${end}`,
  );
  expect(faultsIn(joinW4(...runs))).toEqual(['acknowledge fact-cache']);
  expect(faultsIn(joinW4('export ANSIBLE_CACHE_PLUGIN=jsonfile', ...runs))).toEqual([]);
});
