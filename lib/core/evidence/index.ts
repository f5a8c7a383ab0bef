export { seenAndAssumed } from './assumptions';
export { isOfEtcd, refuseForeignEvidence } from './cluster-ids';
export { collectScript } from './collect';
export { findDrift } from './drift';
export { apiServerOf, editAdvice, joinEndpoints } from './drift/addresses';
export type { Fixes } from './drift/fixes';
export { addressOf, normalAddress } from './endpoints';
export { forecastDrains, joiningWorkers } from './forecast';
export { Crowding } from './forecast/crowding';
export { WaveLimits } from './forecast/wave-limits';
export { admitEvidence, originsOf, refuseStrangers } from './intake';
export { etcdClustersOf, observeCluster, type Live } from './live';
export type { LiveEtcd } from './live/etcd';
export {
  deadMembers,
  etcdName,
  hasLostQuorum,
  memberLabel,
  votersOf,
  votersThatAre,
} from './live/members';
export { inTimeOrder, ofKind, oldest, qualifiedName } from './live/newest';
export { ownAddresses } from './live/nodes';
export { silentHosts, startingFacts, type StartingFacts } from './live/starting-facts';
export { runningVersion } from './live/version';
export { MARKS } from './marks';
export { readEvidence, readEvidenceStream, type EvidenceProgress, type EvidenceRead } from './read';
export { cleanText } from './read/clean-text';
export { commandOn, goesOn, readCommand } from './read/command-line';
export { isFailedLook } from './read/failed-look';
export { isChatter, isErrorLine } from './read/faults';
export { plainVersion } from './read/kube-fields';
export { isBefore, SAME_LOOK_MS, timeText } from './time';
