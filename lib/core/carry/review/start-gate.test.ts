import { expect, it } from 'vitest';
import { add, planFor } from '@/test/plans';
import { changeStatusSchema, DEFAULT_POLICY } from '../../model';
import { NO_EVIDENCE, NOTHING_TO_JUDGE } from './evidence-standing';
import { basisOf } from './staleness';
import { breakGlassWaives, startGate } from './start-gate';

const window = {
  start: '2027-03-06T22:00:00+01:00',
  end: '2027-03-07T02:00:00+01:00',
  timeZone: 'Europe/Berlin',
};
const plan = planFor({ window, operations: [add('w4')] });
const ready = {
  status: 'approved',
  plan,
  editors: ['author'],
  approvals: [{ userId: 'reviewer', own: false }],
  policy: DEFAULT_POLICY,
  cluster: basisOf(plan),
  otherRunning: null,
  evidence: NOTHING_TO_JUDGE,
  now: '2027-03-06T21:00:00Z',
  freezes: [],
};
const codes = (state) => startGate({ ...ready, ...state }, plan).map(({ code }) => code);
const freeze = (start, end) => ({ freezes: [{ start, end, timeZone: 'UTC', reason: 'Sale' }] });

it('opens for an approved change from the first instant of its window to the last', () => {
  expect(codes({})).toEqual([]);
  expect(codes({ now: '2027-03-07T00:59:59Z' })).toEqual([]);
  expect(codes({ now: '2027-03-06T20:59:59Z' })).toEqual(['before-window']);
  expect(codes({ now: '2027-03-07T01:00:00Z' })).toEqual(['after-window']);
});

it('opens in no other status', () => {
  const open = changeStatusSchema.options.filter(
    (status) => !codes({ status, approvals: status === 'in-review' ? [] : ready.approvals }).length,
  );
  expect(open).toEqual(['approved']);
});

it('counts approvals by the policy in force', () => {
  const own = [{ userId: 'author', own: true }];
  expect(codes({ policy: { ...DEFAULT_POLICY, approvers: 2 } })).toEqual(['not-approved']);
  expect(codes({ approvals: own })).toEqual(['not-approved']);
  expect(codes({ approvals: own, policy: { ...DEFAULT_POLICY, selfApproval: true } })).toEqual([]);
});

it('refuses in a freeze, and when the run would reach into one', () => {
  expect(codes(freeze('2027-03-01T00:00Z', '2027-03-06T21:01Z'))).toEqual(['freeze']);
  expect(codes(freeze('2027-03-06T21:10Z', '2027-03-09T00:00Z'))).toEqual(['freeze']);
  expect(codes(freeze('2027-03-01T00:00Z', '2027-03-06T21:00Z'))).toEqual([]);
  expect(codes(freeze('2027-03-06T23:00Z', '2027-03-09T00:00Z'))).toEqual([]);
});

it('minds missing evidence only where the policy does', () => {
  const evidence = { ...NOTHING_TO_JUDGE, missing: [NO_EVIDENCE] };
  const policy = { ...DEFAULT_POLICY, requireEvidence: true };
  expect([codes({ evidence }), codes({ evidence, policy })]).toEqual([[], ['evidence-missing']]);
});

it('lists every unmet condition, and break-glass passes only those that people set', () => {
  const unmet = startGate(
    {
      ...ready,
      ...freeze('2027-01-01T00:00Z', '2028-01-01T00:00Z'),
      status: 'in-review',
      approvals: [],
      plan: { ...plan, verdict: 'blocked' },
      cluster: { ...ready.cluster, checksum: 'other', tag: 'v2.31.0' },
      evidence: { raised: [{ code: 'new-finding' }], tooOld: [{ code: 'evidence-old' }] },
      otherRunning: 'CHG-7',
      now: '2027-04-01T00:00:00Z',
    },
    { digest: 'sha256:0' },
  );
  expect(unmet.map((one) => [one.code, breakGlassWaives(one)])).toEqual([
    ['not-approved', true],
    ['digest-mismatch', false],
    ['blocked', false],
    ['inventory-changed', false],
    ['tag-changed', false],
    ['new-finding', false],
    ['evidence-old', false],
    ['after-window', true],
    ['freeze', true],
    ['cluster-busy', false],
  ]);
});
