export type { Block, Fact, RunbookDocument, Section } from './document';
export { runbookHtml, runbookMarkdown, sheetHtml } from './formats';
export { documentToHtml } from './html';
export {
  durationText,
  estimatedMinutes,
  hostListText,
  placeText,
  SEVERITY_LABEL,
  VERDICT_LABEL,
  windowText,
  workingFolderText,
} from './labels';
export { documentToMarkdown } from './markdown';
export { SIGNATURES } from './runbook/sign-off';
export { quorumTimelineSvg } from './timeline';
