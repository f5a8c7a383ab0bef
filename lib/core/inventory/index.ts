export { clusterOfView, describeCluster, isNode } from './cluster';
export {
  endpoint,
  ETCD_PORTS,
  httpsUrl,
  isIpAddress,
  isIpv4,
  isLoopback,
  type EtcdClusterName,
} from './cluster/address';
export { ciliumNamesTheFirst, kubeconfigsNameTheFirst } from './cluster/api-address';
export { bastionOptions } from './cluster/bastion';
export { hasHosts, isWithin, writtenGroup } from './cluster/groups';
export {
  declaredAddresses,
  formerMachine,
  nodeNameOf,
  sshHostOf,
  unlistedMachine,
  withPeerAddress,
} from './cluster/machine';
export { lookUpMember, type Lookup } from './cluster/member-lookup';
export { memberName, pinnedName, positionalName } from './cluster/member-names';
export { ownVariables } from './cluster/own-variables';
export { identifyPlaybook, intendedFile } from './cluster/playbook-files';
export {
  assertedEtcdCount,
  PLAYBOOK_FILE,
  runsPreinstall,
  BALANCER_NAME,
  lacksClusterGroup,
  stopsOnBalancerName,
  stopsOnEvenEtcd,
  validatesInventory,
} from './cluster/playbooks';
export { binDir, installed } from './cluster/programs';
export { failuresTolerated, quorumOf } from './cluster/quorum';
export { canRestoreWithPlaybook, recoveryAdvice } from './cluster/recovery';
export { hasHardenedKubelet } from './cluster/settings';
export { TagFilter, type Part } from './cluster/tags';
export { differingSettings, nodeHost, nodeWork, unsupportedSettings } from './console';
export * from './downloads';
export { inventoryChecksum } from './files/checksum';
export { among, append, cached, setOf, union } from './files/collections';
export { compareInventories } from './files/compare';
export { diffInventories, netPatch } from './files/diff';
export { editInventory } from './files/edit';
export { decodeFile, encodeFile, splitLines, textFile } from './files/encoding';
export { matchHosts } from './files/host-pattern';
export { countHostRange, expandHostRange } from './files/host-range';
export { expandHostSeries, type NewHost } from './files/host-series';
export {
  groupsOfHost,
  hostVariables,
  inventoryListing,
  mergeTables,
  ownTables,
} from './files/host-variables';
export { isArchive, packInventory, unpackArchive } from './files/import/archive';
export { findInventories, mayBeHostsFile, namesKubesprayRole } from './files/import/find';
export { readHostList } from './files/import/host-list';
export { pastedInventory, selectInventory } from './files/import/select';
export { countTogether, limitError, LIMITS, MAX_BYTES, spend, type Tally } from './files/limits';
export { meaningOf, meansTheSame, type Meaning } from './files/meaning';
export {
  folderMarkers,
  folderOf,
  ignoredAmong,
  isClutter,
  isVariablesPath,
  normalisePath,
} from './files/paths';
export { hostsFileOf, readInventory } from './files/read';
export { readHostsFile } from './files/read/hosts-file';
export { ROLE_OF_GROUP } from './files/role-groups';
export { compareInventoryPaths } from './files/same-path';
export { sha256Hex } from './files/sha256';
export { shownText } from './files/shown-text';
export { keyText, sameValue } from './files/values';
export { refuseTooManyLines, weightOf } from './files/weights';
export { parseYaml, yamlLine } from './files/yaml/document';
export { foldHosts, hostUnfolder } from './host-list';
export { blindSpots, isBlindSpot, otherSources } from './profile/ansible-config';
export { CONTAINER_FOLDER, CONTAINER_INVENTORY, pathBelow } from './profile/container';
export { withRunFiles, type Gathered } from './profile/gather';
export { hiddenValueTests } from './profile/hidden-values';
export {
  adHocCall,
  besideHosts,
  COLLECTION,
  controllerOf,
  givenPath,
  keepsFacts,
  keyFiles,
  launcherOf,
  playbookCall,
  playbookWord,
} from './profile/launch';
export { readProfile } from './profile/parse';
export {
  filesOfRun,
  isOutside,
  isSettingsFile,
  joinPath,
  PROFILE_BESIDE,
  PROFILE_OUTSIDE,
  profileFilesOf,
} from './profile/paths';
export { collectionVersions, LIST_COLLECTION } from './profile/release';
export { retagged } from './profile/retag';
export {
  keepingProfileSetting,
  settingVarsPath,
  settingVarsPlace,
  withProfileSetting,
  type ReadExtraVars,
} from './profile/setting';
export { namedTag, pathFromCommands, submoduleOf, tagOfImage } from './profile/tag';
export { findRelease, nextReleaseWithout, RELEASES } from './releases';
export {
  placeOf,
  validationsOf,
  type ValidationFact,
  type ValidationStage,
} from './releases/validations';
export { droppedVariables, versionsWithChecksums } from './releases/variables';
export { Secrets, secretsOf, type Audience } from './secrets/inventory-secrets';
export { withoutMisplacedValue } from './secrets/known-variables';
export { isSecretName, MASK } from './secrets/names';
export { maskText } from './secrets/text';
export {
  explainVariable,
  listVariables,
  type ExplainedAssignment,
  type VariableExplanation,
} from './variables/explain';
export { parseExtraVars } from './variables/extra-vars';
export { orUnknown, Unknown } from './variables/jinja/operand';
export { compareVersions, minorOf } from './variables/jinja/predicates';
export { isTruthy, toBoolean, toText } from './variables/jinja/python';
export { serversIn } from './variables/mentions';
export { variablesSetByHosts, variablesSetIn } from './variables/plain';
export { downloadsOf, isAirGapped } from './variables/mirrors';
export { PLAN_VARIABLES } from './variables/plan-variables';
export { CLUSTER_GROUP_PARTS, OLD_GROUP_NAMES } from './variables/run-groups';
export { runView } from './variables/run-view';
export {
  booleanVar,
  isSetByUser,
  isUndefinedVar,
  KUBESPRAY_LAYERS,
  stringVar,
  valueVar,
} from './variables/typed';
