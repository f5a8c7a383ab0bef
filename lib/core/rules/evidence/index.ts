import type { PlanRule } from '../rule';
import { capacity } from './capacity';
import { certificateExpiry } from './certificate-expiry';
import { containerRuntime } from './container-runtime';
import { drainBlocked } from './drain-blocked';
import { etcdHealth } from './etcd-health';
import { etcdMembershipDrift } from './etcd-membership-drift';
import { evidenceMissing } from './evidence-missing';
import { evidenceStale } from './evidence-stale';
import { failedRun } from './failed-run';
import { kubeVersionDrift } from './kube-version-drift';
import { localData } from './local-data';
import { nodeDrift } from './node-drift';
import { nodeName } from './node-name';
import { programPath } from './program-path';

export const EVIDENCE_RULES: readonly PlanRule[] = [
  etcdMembershipDrift,
  etcdHealth,
  certificateExpiry,
  nodeName,
  kubeVersionDrift,
  programPath,
  containerRuntime,
  nodeDrift,
  failedRun,
  drainBlocked,
  localData,
  capacity,
  evidenceMissing,
  evidenceStale,
];
