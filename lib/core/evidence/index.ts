export { refuseForeignEvidence } from './cluster-ids';
export { collectScript } from './collect';
export { judgeCheck, judgeStep } from './judge';
export { judgeRecap } from './judge/recap';
export { EvidenceReader, readEvidence, readEvidenceStream } from './read';
export type { EvidenceInput, EvidenceProgress, EvidenceRead, EvidenceSource } from './read';
