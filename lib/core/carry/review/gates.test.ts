import { describe, expect, it } from 'vitest';
import { changeStatusSchema, DEFAULT_POLICY } from '../../model';
import { NOTHING_TO_JUDGE } from './evidence-standing';
import {
  approvalGate,
  cancelGate,
  changeRequestGate,
  completionGate,
  editGate,
  reopenGate,
  submitGate,
} from './gates';

const finding = { id: 'f1', rule: 'ungraceful-removal', message: '', fix: '' };
const state = {
  status: 'in-review',
  editors: ['author'],
  approvals: [],
  policy: DEFAULT_POLICY,
  otherRunning: null,
  evidence: NOTHING_TO_JUDGE,
  plan: {
    digest: 'sha256:a',
    verdict: 'needs-acknowledgement',
    findings: [
      { ...finding, severity: 'acknowledge' },
      { ...finding, id: 'f2', severity: 'note' },
    ],
    inventory: { path: 'hosts.ini', checksum: 'one', finalChecksum: 'two' },
    kubespray: { tag: 'v2.30.0', ansibleCore: { from: '2.17', below: '2.18' } },
  },
  cluster: { checksum: 'one', tag: 'v2.30.0', treatAs: null, inventoryPath: 'hosts.ini' },
};
const reviewer = { userId: 'reviewer', digest: 'sha256:a' };
const reasons = new Map([['f1', 'The disk is gone.']]);
const codes = (unmet) => unmet.map(({ code }) => code);

describe('the approval gate', () => {
  it('opens for a second person who names the digest and gives each reason', () => {
    expect(approvalGate(state, reviewer, reasons)).toEqual([]);
  });

  it('lists every unmet condition at once', () => {
    const worst = {
      ...state,
      status: 'draft',
      plan: { ...state.plan, verdict: 'blocked' },
      cluster: { checksum: 'other', tag: 'v2.31.0', treatAs: null, inventoryPath: 'moved.ini' },
    };
    const act = { userId: 'author', digest: 'sha256:b' };
    expect(codes(approvalGate(worst, act, new Map([['f2', 'A note']])))).toEqual([
      'wrong-status',
      'digest-mismatch',
      'own-change',
      'blocked',
      'inventory-changed',
      'tag-changed',
      'path-changed',
      'unacknowledged',
      'unknown-finding',
    ]);
  });

  it('takes a blank reason for none', () => {
    const blank = new Map([['f1', ' \n']]);
    expect(codes(approvalGate(state, reviewer, blank))).toEqual(['unacknowledged']);
  });

  it('counts another stand-in tag as another tag', () => {
    const cluster = { ...state.cluster, treatAs: 'v2.29.0' };
    expect(codes(approvalGate({ ...state, cluster }, reviewer, reasons))).toEqual(['tag-changed']);
  });
});

it('lets each action through in its own statuses only', () => {
  const openIn = (gate) => changeStatusSchema.options.filter((status) => !gate(status).length);
  const withPlan = (gate) => openIn((status) => gate({ ...state, status }, reviewer, reasons));
  const submitted = ['in-review', 'changes-requested', 'approved'];

  expect(openIn(editGate)).toEqual(['draft']);
  expect(openIn(submitGate)).toEqual(['draft']);
  expect(openIn(reopenGate)).toEqual(submitted);
  expect(openIn(cancelGate)).toEqual(['draft', ...submitted]);
  expect(withPlan(approvalGate)).toEqual(['in-review']);
  expect(withPlan(changeRequestGate)).toEqual(['in-review', 'approved']);
  expect(withPlan(completionGate)).toEqual(['approved']);
});

it('does not let a stale plan be marked done', () => {
  const cluster = { ...state.cluster, checksum: 'other' };
  expect(codes(completionGate({ ...state, status: 'approved', cluster }, reviewer))).toEqual([
    'inventory-changed',
  ]);
});
