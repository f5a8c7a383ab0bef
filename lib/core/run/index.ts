export { deferrableHosts, withoutHosts } from './deferral';
export { closeGate, reportGate, type RunState } from './gates';
export { journalLine, readJournal, type Journal } from './journal';
export { RunFold, runProgress, takesConfirmation } from './progress';
export { toEvent } from './record';
export { retryOffer } from './retry';
export { changesMembership, currentStep, findStep, isSettled, succeeded } from './steps';
