import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkCluster } from '@/lib/core/plan';
import * as given from '@/test/evidence';
import { alarms, health, memberList, status } from '@/test/evidence';
import { CONTROL_PLANES } from '@/test/plans';
import { superseded } from './superseded';

const REQUEST = given.requestWith({ steps: [{ manual: 'Nothing' }] }, [], {});
const LOOKS = [
  memberList(),
  memberList().replace(String(given.memberId('cp3')), '77'),
  health(),
  health(['cp1']),
  health(['cp1', 'cp2']),
  health(['cp1', 'cp2'], { down: ['cp1', 'cp2'] }),
  health([...CONTROL_PLANES, 'cp4'], { down: ['cp4'] }),
  health(['cp2'], { down: ['cp2'], error: 'Active Alarm(s): NOSPACE' }),
  status(),
  status(['cp1']),
  status(['cp2'], { errors: ['alarm:NOSPACE'] }),
  status(CONTROL_PLANES, { silent: ['cp3'] }),
  alarms(),
  alarms('cp2'),
  '127.0.0.1:2379 is unhealthy: no leader',
  'Error: context deadline exceeded',
];

function standingWith(evidence) {
  const { state, alarms, toleratedNow, members } = checkCluster({ ...REQUEST, evidence }).etcd;
  return { state, alarms, toleratedNow, health: members.map((member) => member.health) };
}

test('dropping what is superseded changes no health, then or later', () => {
  const pastes = fc.array(fc.constantFrom(...LOOKS), { maxLength: 8, size: 'max' });
  fc.assert(
    fc.property(pastes, (texts) => {
      const all = [];
      let stored = [];
      for (const [index, text] of texts.entries()) {
        const { observations } = given.read(given.minutesAgo(50 - 5 * index, text));
        const request = { ...REQUEST, evidence: [...stored, ...observations] };
        all.push(...observations);
        const gone = superseded(request, checkCluster(request).live.evidence);
        stored = request.evidence.filter((one) => !gone.includes(one));
        expect(standingWith(stored)).toEqual(standingWith(all));
      }
    }),
    { seed: 13, numRuns: 40 },
  );
});
