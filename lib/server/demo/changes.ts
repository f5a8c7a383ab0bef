import type { DraftInput } from '@/lib/contract/draft';
import type { ChangeStatus } from '@/lib/core/model';
import { EDGE, PRODUCTION, STAGING, type DemoCluster } from './inventories';

export interface DemoChange {
  cluster: DemoCluster;
  /** How far the change is taken. */
  status: ChangeStatus;
  /** The window starts on the evening this many days from now. With none, a run may start at once. */
  inDays?: number;
  draft: DraftInput;
  /** The reviewer's comment. */
  comment?: string;
}

const key = 'first';

export const DEMO_CHANGES: DemoChange[] = [
  {
    cluster: STAGING,
    status: 'done',
    inDays: -1,
    draft: {
      title: 'Add a fifth worker',
      operations: [{ key, type: 'add', host: 'w5', address: '198.51.100.25' }],
    },
  },
  {
    cluster: EDGE,
    status: 'cancelled',
    inDays: 2,
    draft: { title: 'Retire w2', operations: [{ key, type: 'remove', host: 'w2' }] },
  },
  {
    cluster: STAGING,
    status: 'changes-requested',
    inDays: 3,
    comment: 'Replace w2 instead of only removing it: the load test needs five workers.',
    draft: {
      title: 'Remove w2, whose disk is failing',
      operations: [{ key, type: 'remove', host: 'w2' }],
    },
  },
  {
    cluster: STAGING,
    status: 'approved',
    draft: {
      title: 'Replace w1 with a larger machine',
      operations: [{ key, type: 'replace', host: 'w1', with: 'w6', address: '198.51.100.26' }],
    },
  },
  {
    cluster: EDGE,
    status: 'in-review',
    inDays: 5,
    draft: {
      title: 'Add a second control plane',
      description: 'This plan is blocked. Edit it and add a third member to see the finding go.',
      operations: [
        {
          key,
          type: 'add',
          host: 'cp2',
          address: '203.0.113.12',
          roles: ['control-plane', 'etcd'],
        },
      ],
    },
  },
  {
    cluster: PRODUCTION,
    status: 'draft',
    inDays: 9,
    draft: {
      title: 'Add eight GPU workers',
      operations: [
        {
          key,
          type: 'add',
          host: 'gpu[05:12]',
          address: '192.0.2.105',
          groups: 'gpu',
          labels: 'rack=r4',
        },
      ],
    },
  },
  {
    cluster: PRODUCTION,
    status: 'draft',
    inDays: 11,
    draft: {
      title: 'Retire w03',
      description: 'The drain forecast shows what stands in the way.',
      operations: [{ key, type: 'remove', host: 'w03' }],
    },
  },
  {
    cluster: PRODUCTION,
    status: 'in-review',
    inDays: 4,
    draft: {
      title: 'Replace cp3 with cp4',
      description: 'cp3 goes out of warranty at the end of the month.',
      operations: [{ key, type: 'replace', host: 'cp3', with: 'cp4', address: '192.0.2.14' }],
    },
  },
];
