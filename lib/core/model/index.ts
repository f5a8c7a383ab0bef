export {
  CONFIG_MAPS,
  OWN_ADDRESS,
  type Action,
  type ConfigMapName,
  type DocumentName,
  type HostFileName,
  type Invocation,
  type Listed,
  type MemberReference,
  type Precaution,
} from './action';
export { splitAssumptions } from './assumptions';
export {
  briefSchema,
  planComparisonSchema,
  type Brief,
  type PlanComparison,
  type QuorumState,
  type StepDifference,
} from './brief';
export {
  BUNDLE_FILE,
  CARRIED_MIRROR,
  editsSchema,
  manifestSchema,
  type Approval,
  type Edits,
  type Manifest,
  type Piece,
  type Rewind,
  type StepEdit,
} from './bundle';
export {
  BOARD_NOTES,
  boardNotesSchema,
  changeSchema,
  STEP_ENTRY_SCHEMAS,
  STEP_NOTE_LABELS,
  windowSchema,
  type BoardNote,
  type Change,
  type ChangeWindow,
  type GeneratedStepEdit,
  type StepEntry,
  type StepNote,
  type StepNotes,
} from './change';
export type { Cluster, Machine, ObservedMember, Settings } from './cluster';
export type { DraftStep, StepBody, StepText } from './draft-step';
export {
  DEFAULT_MAX_EVIDENCE_AGE_MINUTES,
  EVIDENCE_KINDS,
  EXPIRY_WARNING_DAYS,
  nodeTermsSchema,
  observationSchema,
  requirementSchema,
  taintSchema,
  tolerationSchema,
  type AlarmFact,
  type ExpiryFact,
  type ApiServerFact,
  type AttachmentFact,
  type BudgetFact,
  type EtcdClusterIds,
  type EtcdObservation,
  type EvidenceKind,
  type EvidenceUse,
  type HealthFact,
  type Listing,
  type MemberFact,
  type NodeFact,
  type NodeTerms,
  type Observation,
  type ObservationOf,
  type PodFact,
  type RecapRow,
  type Requirement,
  type Resources,
  type Scope,
  type Sighting,
  type Taint,
  type Toleration,
  type VolumeFact,
} from './evidence';
export {
  END_OF_OUTPUT,
  expectationSchema,
  provesAnAbsence,
  type Addressed,
  type CheckResult,
  type Difference,
  type Expectation,
} from './expectation';
export {
  findingSchema,
  ruleOutcomeSchema,
  severitySchema,
  verdictSchema,
  type Finding,
  type Judgement,
  type Remedy,
  type RuleOutcome,
  type Severity,
  type Verdict,
} from './finding';
export { followOperations, inOrderOf } from './follow-operations';
export type { DrainForecast, NodeForecast } from './forecast';
export {
  AT_THE_NODE,
  hasNoSsh,
  NODE_VERBS,
  type NodeCopy,
  type NodeDownload,
  type NodeHost,
  type NodeJob,
  type NodeStep,
  type NodeStepOf,
  type NodeVerb,
} from './node-job';
export { except } from './except';
export { groupBy } from './group-by';
export {
  AS_LISTED,
  clusterStateSchema,
  describeState,
  isPartial,
  MEMBERSHIP_LABEL,
  presenceSchema,
  presenceText,
  hostsWhose,
  stateOf,
  type ClusterState,
  type Fact,
  type FormerHost,
  type HostState,
  type Membership,
  type Presence,
} from './host-state';
export {
  hasCoreRole,
  NO_INTENT,
  type Arrival,
  type Departure,
  type Intent,
  type OnHosts,
  type Upgrade,
} from './intent';
export type {
  Definition,
  Group,
  Inventory,
  InventoryEdit,
  ExtraVarsFile,
  Position,
  VariableFile,
  VariableTable,
} from './inventory';
export {
  driftSchema,
  etcdReportSchema,
  liveReportSchema,
  type Drift,
  type EtcdMemberReport,
  type EtcdReport,
  type Incident,
  type LiveReport,
  type MachineRow,
  type NodeReport,
} from './live';
export { hostNameSchema } from './names';
export {
  momentSchema,
  planSchema,
  topologySchema,
  type Moment,
  type MovingMachine,
  type Plan,
  type Topology,
} from './plan';
export { profileSchema, type AnsibleConfig, type Controller, type Profile } from './profile';
export { describeProblem, InputError, locate, type Problem, type SourceLocation } from './problem';
export {
  passedOverSchema,
  procedurePartSchema,
  type PassedOver,
  type ProcedureMark,
  type ProcedurePart,
  type ProcedureRequest,
  type ProcedureResult,
} from './procedure';
export type { Behaviour, Release } from './release';
export type {
  CheckRequest,
  ClusterReport,
  ClusterRequest,
  EvidenceRequest,
  HostReport,
  PlanRequest,
  PlanResult,
} from './request';
export { ROLE_GROUP, ROLE_LABEL, ROLES, type Role } from './roles';
export {
  draftKindSchema,
  eventIdSchema,
  journalHeaderSchema,
  LONGEST_OUTPUT,
  moveFactSchema,
  moveSchema,
  reasonSchema,
  recordedEventSchema,
  retrySchema,
  runEventSchema,
  runProgressSchema,
  runReportSchema,
  runStatusSchema,
  statedFactSchema,
  type Deferral,
  type DraftKind,
  type Durations,
  type EventOf,
  type HostOutcome,
  type JournalHeader,
  type Move,
  type MoveFact,
  type RecordedEvent,
  type ReportOf,
  type Retry,
  type RunEvent,
  type RunProgress,
  type RunReport,
  type RunSource,
  type StatedFact,
  type StepProgress,
  type StepState,
  type StepVerdict,
} from './run';
export { endingWord, eventText, STEP_STATE_LABEL } from './run-words';
export type { RunbookContext } from './runbook';
export {
  encodingSchema,
  inventorySourceSchema,
  type Encoding,
  type InventorySource,
  type RawFile,
  type SourceFile,
} from './source';
export {
  placeSchema,
  type Effects,
  type HostList,
  type HostsByRole,
  type Phase,
  type Place,
  type Playbook,
  type Step,
  type StepAction,
  type Undo,
  type Verified,
  playbookSchema,
} from './step';
export {
  changesMembership,
  does,
  hostsMovedBy,
  hostsOfActions,
  noMovesText,
  removesHosts,
  restsOnChecksum,
  runsPlaybook,
  uncheckedText,
} from './step-actions';
export { mergeLines, mergeWords } from './three-way';
export type {
  DownNeed,
  EndState,
  Exit,
  Outage,
  Happening,
  Holder,
  Mismatch,
  NotJoinedBecause,
  Run,
  StepRef,
  Trace,
  TracedStep,
  TraceEvent,
  TraceEventOf,
  TraceMoment,
} from './trace';
export { typedSecretIn } from './typed-secret';
export {
  Float,
  mapFromJson,
  UnsafeText,
  valueFromJson,
  valueToJson,
  VaultText,
  type Json,
  type Value,
  type ValueMap,
} from './value';
export {
  LAYERS,
  type Assignment,
  type Layer,
  type Resolution,
  type RunView,
  type VariableSource,
} from './variables';
export { agree, capitalised, counted, listed } from './words';
export {
  changeStatusSchema,
  DEFAULT_POLICY,
  policySchema,
  inventoryStateSchema,
  unmetSchema,
  windowFitSchema,
  type ChangeStatus,
  type InventoryState,
  type Policy,
  type Unmet,
  type WindowFit,
} from './workflow';
export {
  OPERATION_SCHEMAS,
  operationSchema,
  type Asked,
  type Operation,
  type OperationName,
} from './operations';
export type { VariableEdit } from './variable-edit';
export { foldWaves, wavesSchema, type FoldedSteps, type Wave, type Waves } from './waves';
export { remadeMembers } from './trace';
