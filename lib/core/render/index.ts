export type { Block, Fact, RunbookDocument, Section } from './document';
export { documentToHtml } from './html';
export {
  durationText,
  estimatedMinutes,
  hostListText,
  placeText,
  SEVERITY_LABEL,
  VERDICT_LABEL,
  windowText,
} from './labels';
export { documentToMarkdown } from './markdown';
export { runbookHtml, runbookMarkdown } from './runbook-text';
export { SIGNATURES } from './runbook/closure';
export { quorumTimelineSvg } from './timeline';
