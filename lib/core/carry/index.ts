export {
  applyEdit,
  asFoundBackup,
  describeEdits,
  isSameFile,
  isWithheld,
  readEdits,
  FIRST_RUN_QUESTION,
  rewindText,
  startingStateText,
  writeEdits,
} from './bundle/edits';
export {
  ANSIBLE_DEFAULTS,
  framedScript,
  MOST_KEPT,
  PLAIN_OUTPUT,
  rawArguments,
  SHELL,
  unframe,
} from './bundle/host-script';
export {
  lookFor,
  nextMove,
  type CheckStep,
  type Look,
  type NextMove,
  type Sighting,
} from './bundle/look-first';
export { adHocArgv, INVENTORY, maySettle, methodOf, type Method } from './bundle/methods';
export { BundleDamage, openBundle, type Bundle, type BundleFiles } from './bundle/open';
export { packBundle } from './bundle/pack';
export { approvalLine, SECRETS_NOTE } from './bundle/readme';
export { runNameOf } from './bundle/run-name';
export { isContained, needsPlannedPath, unattendedArgv } from './bundle/unattended';
export { annotations } from './pull-request/annotations';
export { pullRequestComment } from './pull-request/comment';
export type { ClusterReview } from './pull-request/review';
export { judgeCheck, NOT_SEEN_TO_END } from './judge';
export { markedPart } from './judge/marks';
export { approvalsNeeded, countedApprovals, statusByApprovals } from './review/approvals';
export { reviewBrief } from './review/brief';
export { comparePlans } from './review/compare-plans';
export { SUBMITTED, type ReviewState } from './review/conditions';
export {
  evidenceStanding,
  NO_EVIDENCE,
  NOTHING_TO_JUDGE,
  type EvidenceStanding,
} from './review/evidence-standing';
export {
  breakGlassReviewGate,
  cancelGate,
  completionGate,
  editGate,
  outOfDate,
  reopenGate,
  replanGate,
  submitGate,
  type JudgedState,
  approvalGate,
  changeRequestGate,
  approvalObstacles,
} from './review/gates';
export { inventoryNews } from './review/inventory-news';
export { overlap, type Period } from './review/periods';
export { alteredHosts } from './review/reach';
export type { StoredPlan } from './review/rejudge';
export {
  basisOf,
  inventoryStateOf,
  staleness,
  type ClusterBasis,
  type PlanEnds,
} from './review/staleness';
export { breakGlassWaives, startGate } from './review/start-gate';
export { asRunDocument } from './run/as-run';
export { checkBlock, withOwnPart } from './run/check-block';
export { deferrableHosts, withoutHosts } from './run/deferral';
export { deviations } from './run/deviations';
export { measure } from './run/durations';
export {
  actualTopology,
  endedRun,
  endedWith,
  leftCordoned,
  leftStopped,
  stateLeft,
  stepsThatRan,
  type EndedRun,
} from './run/ended';
export { factsAtClose, factsSoFar } from './run/facts';
export {
  closeGate,
  needsSecondPerson,
  operatorOf,
  reportGate,
  secondPersonGate,
  unprovenChecks,
  type RunState,
} from './run/gates';
export {
  editCommand,
  patchCommand,
  looksAfter,
  minutesLeft,
  stepWarnings,
  timelinePosition,
} from './run/guidance';
export { journalLine, readJournal, type Journal } from './run/journal';
export { judgeFinish } from './run/judge';
export { hostsByOutcome, movesOf, outcomeText } from './run/moves';
export { draftKinds, nextChange } from './run/next-change';
export { controllerInventory, outcomeInventory, type RunInventories } from './run/outcome';
export { RunFold, runProgress, takesConfirmation } from './run/progress';
export { needsRecap } from './run/recap-hosts';
export { toEvent } from './run/record';
export { retryOffer } from './run/retry';
export { settleFacts } from './run/settle';
export {
  currentStep,
  findStep,
  isSettled,
  isStopDue,
  pending,
  stepLabel,
  waveJustEnded,
} from './run/steps';
export { afterOwed, beforeOwed, stoppableWaves } from './run/waves';
