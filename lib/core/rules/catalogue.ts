import { EVIDENCE_RULES } from './evidence';
import { liveDuplicates } from './evidence/live-duplicates';
import { INVENTORY_RULES } from './inventory';
import { addBeforeRemove } from './plan/add-before-remove';
import { ansibleOptions } from './plan/ansible-options';
import { apiInterruption } from './plan/api-interruption';
import { clusterDependency } from './plan/cluster-dependency';
import { commandLineOverride } from './plan/command-line-override';
import { containerRun } from './plan/container-run';
import { controlPlaneNotFirst } from './plan/control-plane-not-first';
import { dataLoss } from './plan/data-loss';
import { disruption } from './plan/disruption';
import { disruptiveSetting } from './plan/disruptive-setting';
import { downloadCache } from './plan/download-cache';
import { etcdClientCertificates } from './plan/etcd-client-certificates';
import { etcdMemberName } from './plan/etcd-member-name';
import { etcdOddCount } from './plan/etcd-odd-count';
import { etcdQuorum } from './plan/etcd-quorum';
import { etcdRestartPause } from './plan/etcd-restart-pause';
import { factsBeforeLimit } from './plan/facts-before-limit';
import { hardenedKubelet } from './plan/hardened-kubelet';
import { incompleteChange } from './plan/incomplete-change';
import { incompleteRemoval } from './plan/incomplete-removal';
import { groupsUnderChange, takenNames, unlinkedGroups } from './plan/inventory-extensions';
import { kubesprayAssert } from './plan/kubespray-assert';
import { lastOfRole } from './plan/last-of-role';
import { leftOutOfService } from './plan/left-out-of-service';
import { missingPrecaution } from './plan/missing-precaution';
import { newGroup } from './plan/new-group';
import { newcomerVariables } from './plan/newcomer-variables';
import { otherInventory } from './plan/other-inventory';
import { proxyRestart } from './plan/proxy-restart';
import { releaseFault } from './plan/release-fault';
import { releaseUnverified } from './plan/release-unverified';
import { removalTarget } from './plan/removal-target';
import { replacementVariables } from './plan/replacement-variables';
import { roleChange } from './plan/role-change';
import { stringBoolean } from './plan/string-boolean';
import { typedSecret } from './plan/typed-secret';
import { ungracefulRemoval } from './plan/ungraceful-removal';
import { unknownCommand } from './plan/unknown-command';
import { unprovenChange } from './plan/unproven-change';
import { unreachableHost } from './plan/unreachable-host';
import { upgradePath } from './plan/upgrade-path';
import { virtualAddress } from './plan/virtual-address';
import { wrongPlaybook } from './plan/wrong-playbook';
import { factCache } from './repository/fact-cache';
import { needsSsh } from './repository/needs-ssh';
import { runProfile } from './repository/run-profile';
import { unplannedEdit } from './repository/unplanned-edit';
import type { Rule, RuleDescription } from './rule';

const EXTENSIONS: Record<string, Rule['checkPlan']> = {
  'duplicate-host': (context) => [...takenNames(context), ...liveDuplicates(context)],
  'inventory-groups': (context) => [...groupsUnderChange(context), ...unlinkedGroups(context)],
};

/** In the order in which findings of one severity are shown. */
export const RULES: readonly Rule[] = [
  needsSsh,
  etcdOddCount,
  controlPlaneNotFirst,
  factsBeforeLimit,
  addBeforeRemove,
  etcdQuorum,
  dataLoss,
  etcdRestartPause,
  etcdMemberName,
  lastOfRole,
  disruption,
  upgradePath,
  wrongPlaybook,
  removalTarget,
  unreachableHost,
  ungracefulRemoval,
  kubesprayAssert,
  stringBoolean,
  ansibleOptions,
  otherInventory,
  unknownCommand,
  typedSecret,
  containerRun,
  runProfile,
  factCache,
  unplannedEdit,
  releaseFault,
  clusterDependency,
  virtualAddress,
  newcomerVariables,
  newGroup,
  hardenedKubelet,
  etcdClientCertificates,
  downloadCache,
  disruptiveSetting,
  commandLineOverride,
  ...INVENTORY_RULES.map((rule) => ({ ...rule, checkPlan: EXTENSIONS[rule.id] })),
  incompleteRemoval,
  incompleteChange,
  leftOutOfService,
  unprovenChange,
  roleChange,
  missingPrecaution,
  replacementVariables,
  apiInterruption,
  proxyRestart,
  releaseUnverified,
  ...EVIDENCE_RULES,
];

/** The rules as plain data, for pages and docs. */
export const RULE_CATALOGUE: readonly RuleDescription[] = RULES.map(
  ({ checkInventory, checkPlan, ...description }) => description,
);
