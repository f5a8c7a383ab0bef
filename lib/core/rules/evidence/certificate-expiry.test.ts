import { expect, test } from 'vitest';
import { checkWith, minutesAgo, outcomeOf, planWith, saidBy } from '@/test/evidence';
import { add, replace } from '@/test/plans';

const RULE = 'certificate-expiry';
// The tests' clock stands at 2026-03-01 03:00 UTC.
const [PAST, TONIGHT, SOON, FAR] = ['Feb 27', 'Mar  1', 'Mar 20', 'Dec  1'];
const seen = (day, name = 'apiserver', host = 'cp2') =>
  `certificate ${name} on ${host} notAfter=${day} 22:30:05 2026 GMT\n`;
const RENEW = { renew: { hosts: 'kube_control_plane' } };
const severities = (change, ...outputs) =>
  saidBy(RULE, planWith(change, outputs)).map((said) => said.split(':')[0]);

test('an expired certificate blocks, and one that is due is a note', () => {
  expect(saidBy(RULE, planWith([add('w4')], [seen(PAST) + seen(SOON, 'admin.conf')]))).toEqual([
    'block: The certificate apiserver on cp2 expired at 2026-02-27 22:30 UTC.',
    'note: The certificate admin.conf on cp2 expires at 2026-03-20 22:30 UTC.',
  ]);
  expect(outcomeOf(planWith([add('w4')], [seen(FAR)]), RULE)).toBe('passed');
  expect(outcomeOf(planWith([add('w4')], []), RULE)).toBe('not-applicable');
});

test.each([
  ['22:00', 'note'],
  ['23:00', 'block'],
])('with a window that ends at %s, a certificate that ends at 22:30 is a %s', (end, severity) => {
  const window = { start: '2026-03-01T20:00:00Z', end: `2026-03-01T${end}:00Z`, timeZone: 'UTC' };
  expect(severities({ operations: [add('w4')], window }, seen(TONIGHT))).toEqual([severity]);
});

test.each([
  ['a renewal of that host', [RENEW], seen(PAST), []],
  ['a renewal of another', [{ renew: { hosts: 'cp1' } }], seen(PAST), ['note']],
  ['a renewal behind a playbook', [add('w4'), RENEW], seen(PAST), ['block']],
  ['a renewal under an expired authority', [RENEW], seen(PAST, 'ca'), ['block']],
  ['a repair, which needs no API', [{ repair: { host: 'cp3' } }], seen(PAST), ['note']],
  ['a repair, which needs etcd', [{ repair: { host: 'cp3' } }], seen(PAST, 'etcd'), ['block']],
  ['the replacement of that host', [replace('cp2', 'cp4')], seen(PAST), []],
])('%s', (_, operations, output, expected) => {
  expect(severities(operations, output)).toEqual(expected);
});

test('a newer look replaces an older one, and two at once add up', () => {
  expect(severities([add('w4')], minutesAgo(10, seen(PAST)), seen(FAR))).toEqual([]);
  expect(severities([add('w4')], seen(PAST), seen(FAR))).toEqual(['block']);
});

test('kubeadm’s own table is read', () => {
  const report = checkWith([
    `[check-expiration] Reading configuration from the "kubeadm-config" ConfigMap...

CERTIFICATE   EXPIRES                  RESIDUAL TIME   CERTIFICATE AUTHORITY   EXTERNALLY MANAGED
admin.conf    Dec 01, 2026 09:15 UTC   275d            ca                      no
apiserver     Feb 07, 2026 09:15 UTC   <invalid>       ca                      no

CERTIFICATE AUTHORITY   EXPIRES                  RESIDUAL TIME   EXTERNALLY MANAGED
ca                      Feb 05, 2035 09:15 UTC   8y              no
`,
  ]);
  expect(report.live.certificatesExpireAt).toBe('2026-02-07T09:15:00.000Z');
  expect(saidBy(RULE, report)).toEqual([
    'block: The certificate apiserver expired at 2026-02-07 09:15 UTC.',
  ]);
});
