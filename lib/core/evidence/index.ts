export { refuseForeignEvidence } from './cluster-ids';
export { collectScript } from './collect';
export { admitEvidence, originsOf, refuseStrangers } from './intake';
export { judgeCheck } from './judge';
export { EvidenceReader, readEvidence, readEvidenceStream } from './read';
export type { EvidenceInput, EvidenceProgress, EvidenceRead, EvidenceSource } from './read';
