import type { InventoryRule } from '../rule';
import { duplicateHost } from './duplicate-host';
import { hostName } from './host-name';
import { inventoryGroups } from './inventory-groups';
import { kubeVersion } from './kube-version';
import { kubeVersionUnpinned } from './kube-version-unpinned';
import { localConnection } from './local-connection';
import { offlineSource } from './offline-source';
import { podCidrCapacity } from './pod-cidr-capacity';
import { shadowedVariable } from './shadowed-variable';
import { unknownVariable } from './unknown-variable';

export { failedValidations, type FailedValidation } from './validations';

export const INVENTORY_RULES: readonly InventoryRule[] = [
  inventoryGroups,
  hostName,
  duplicateHost,
  localConnection,
  kubeVersion,
  kubeVersionUnpinned,
  shadowedVariable,
  unknownVariable,
  podCidrCapacity,
  offlineSource,
];
