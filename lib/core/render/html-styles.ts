import type { RunbookDocument } from './document';
import { cssString } from './escape';

const SANS =
  '"Helvetica Neue", Arial, "Liberation Sans", Roboto, "DejaVu Sans Condensed", sans-serif';
const MONO = 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", "Liberation Mono", monospace';

// Black on white, with weight and rules for emphasis, so that any printer gives the same page.
const TEXT = `
* { box-sizing: border-box; }
body { margin: 0; color: #111; background: #fff; font: 9.5pt/1.3 ${SANS}; overflow-wrap: break-word; }
main { max-width: 206mm; margin: 0 auto; padding: 10mm 8mm; }
h1 { margin: 0 0 2mm; font-size: 15pt; line-height: 1.2; }
h2 { margin: 3mm 0 1mm; border-bottom: 1.5pt solid; font-size: 11pt; break-after: avoid; }
h3 { min-width: 0; margin: 0; font-size: 1.05em; }
p, ul, dl, pre, table, figure { margin: 1.2mm 0; }
ul { padding-left: 5mm; }
code, pre { font-family: ${MONO}; font-size: 8.5pt; font-variant-ligatures: none; }
pre { padding: 0.5mm 0 0.5mm 1mm; background: #eee; line-height: 1.15; white-space: pre-wrap; overflow-wrap: anywhere; print-color-adjust: exact; }
del, ins { font-weight: 700; text-decoration: none; }
.grid { display: grid; grid-template-columns: minmax(34mm, max-content) 1fr; gap: 0.5mm 3mm; }
.grid > div { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; }
.run-in > div { display: inline-block; margin-right: 1.5mm; vertical-align: top; }
.run-in :is(dt, dd) { display: inline; }
.run-in dt::after { content: ":"; }
dt { font-weight: 700; }
dd { margin: 0; min-width: 0; overflow-wrap: anywhere; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 0.7mm 1.5mm; border: 0.5pt solid #888; text-align: left; vertical-align: top; }
td { white-space: pre-line; }
td:first-child:nth-last-child(2) { width: 28%; }
td code { white-space: nowrap; }
figure svg { max-height: 70mm; }
figcaption, .hint { color: #444; font-size: 8.5pt; }
.banner { display: flex; justify-content: space-between; gap: 4mm; color: #444; }
.subheading { margin: 3mm 0 0; border-bottom: 1pt solid; break-after: avoid; }
.subheading strong { margin-right: 2mm; font-size: 1.1em; }
.quote { white-space: pre-wrap; }
.caution { font-style: italic; }
.warning { padding: 0.7mm 1.5mm; border: 1.5pt solid; }
.warning strong { margin-right: 1.5mm; }
.signatures { display: flex; gap: 8mm; }
.signatures span { flex: 1; margin-top: 7mm; border-top: 0.5pt solid; font-size: 8pt; }
`;

const STEPS = `
article { padding: 1mm 0 0.6mm; }
article + article { border-top: 0.5pt solid #aaa; }
article > :is(p, pre, dl) { margin: 0.5mm 0 0; }
article header { display: flex; align-items: baseline; gap: 3mm; }
.place { flex: none; max-width: 50%; margin-left: auto; font-weight: 700; text-align: right; }
article dt { white-space: nowrap; }
.repeat :is(h3, ol) { display: inline; padding: 0; font-weight: 700; }
.repeat li { display: inline-block; margin-left: 3mm; }
.checklist .tick::before { content: ""; display: inline-block; width: 3mm; height: 3mm; margin-right: 1.5mm; border: 0.75pt solid; vertical-align: -0.4mm; }
`;

const SCREEN = `
@media screen { main { zoom: 1.2; } article { padding: 2mm 0; } .run-in > div { display: block; } .paper { display: none; } }
@media screen and (max-width: 700px) {
  main { zoom: 1.15; padding: 3mm; }
  .grid { grid-template-columns: 24mm 1fr; }
  article header { display: block; }
  table { display: block; overflow-x: auto; }
}
`;

// A diff reads best in one column, so it gets more only where pages are short: here and in the appendix.
const IN_COLUMNS = ':is(.dense article, section)';

const PAPER = `
@media print {
  main { max-width: none; padding: 0 0 0 1mm; }
  /* Code starts where the text does: an indent would be copied, and split a wrapped word. */
  main :is(section, article) > pre { margin-left: -1mm; }
  .banner, .screen { display: none; }
  code { display: inline-block; }
  .diff { column-gap: 3mm; column-rule: 0.5pt solid #555; text-indent: 3ch hanging each-line; }
  ${IN_COLUMNS} > .columns-2 { columns: 2; }
  ${IN_COLUMNS} > .columns-3 { columns: 3; }
  ${IN_COLUMNS} > .caution:has(+ .columns-2, + .columns-3)::before { content: "Read down each column. "; }
  article p:has(+ .caution):not(.warning), article .caution { display: inline; margin-right: 1mm; }
  .new-page { break-before: page; }
  .dense { font-size: 9pt; line-height: 1.25; }
  .dense.checklist .run-in > div { display: inline; }
  .whole:has(.signatures), tbody tr:nth-last-child(-n + 4) { break-before: avoid; }
  :is(p, dl):has(+ pre, + ul, + table, + dl, + .caution) { break-after: avoid; }
  pre:not(.diff, .output), tr, .grid > div, .run-in, figure, article, .whole { break-inside: avoid; }
  .repeat { break-before: avoid; break-inside: auto; }
  .checklist article header::after { content: ":"; flex: none; width: 11mm; border-bottom: 0.5pt solid #888; color: #888; line-height: 1; text-align: center; }
}
`;

/** The page margins say which change, revision and plan a loose sheet belongs to. */
export function runbookStyles({ header, mark, digest }: RunbookDocument): string {
  const small = `font: 7.5pt ${SANS};`;
  return `${TEXT}${STEPS}${SCREEN}${PAPER}@page {
  margin: 12mm 10mm 12mm 9mm;
  @top-left { content: ${cssString(header)}; padding-left: 1mm; ${small} }
  @top-right { content: ${cssString(mark)}; font: 700 10pt ${SANS}; }
  @bottom-left { content: ${cssString(digest)}; padding-left: 1mm; font: 7pt ${MONO}; }
  @bottom-right { content: "Page " counter(page) " of " counter(pages); ${small} }
}
`;
}
