export { deferrableHosts, withoutHosts } from './deferral';
export { closeGate, reportGate, type RunState } from './gates';
export { journalLine, readJournal, type Journal } from './journal';
export { judgeFinish } from './judge';
export { RunFold, runProgress, takesConfirmation } from './progress';
export { toEvent } from './record';
export { retryOffer } from './retry';
export { currentStep, findStep, isSettled, succeeded } from './steps';
