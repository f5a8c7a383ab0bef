import type { RunbookDocument } from './document';
import { cssString } from './escape';

const SANS = 'system-ui, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif';
const MONO = 'ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", "Liberation Mono", monospace';

// Black on white, with weight and rules for emphasis, so that any printer gives the same page.
const SHEET = `
* { box-sizing: border-box; }
body { margin: 0; color: #111; background: #fff; font: 9.5pt/1.4 ${SANS}; }
main { max-width: 200mm; margin: 0 auto; padding: 10mm 8mm; }
h1 { margin: 0 0 4mm; font-size: 18pt; line-height: 1.2; overflow-wrap: anywhere; }
h2 { margin: 6mm 0 2mm; padding-bottom: 1mm; border-bottom: 1.5pt solid; font-size: 12pt; break-after: avoid; }
h3 { margin: 0; font-size: 10.5pt; overflow-wrap: anywhere; }
p, ul, dl, pre, table, figure { margin: 1.5mm 0; }
ul { padding-left: 5mm; }
code, pre { font-family: ${MONO}; font-size: 8pt; font-variant-ligatures: none; }
pre { padding: 2mm; border: 0.5pt solid #888; background: #f5f5f5; white-space: pre-wrap; overflow-wrap: anywhere; }
del { color: #555; text-decoration: none; }
ins { font-weight: 700; text-decoration: none; }
dl { display: grid; grid-template-columns: 42mm 1fr; gap: 0.6mm 4mm; }
dt { font-weight: 600; }
dd:empty { height: 6mm; border-bottom: 0.5pt solid #888; }
dd { margin: 0; min-width: 0; overflow-wrap: anywhere; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 1mm 2mm; border: 0.5pt solid #888; text-align: left; vertical-align: top; overflow-wrap: break-word; }
td { white-space: pre-line; }
td:empty { width: 28mm; height: 10mm; }
td:first-child:has(+ td:empty + td:empty) { width: 16mm; }
td code { white-space: nowrap; }
figure svg { max-height: 95mm; }
p:has(+ pre, + ul, + table) { break-after: avoid; }
pre:not(.diff, .output) { break-inside: avoid; }
tr, dl, figure, article, .whole { break-inside: avoid; }
figcaption { color: #444; font-size: 8.5pt; }
article { padding: 2.5mm 0; border-bottom: 0.5pt solid #888; }
article header { display: flex; justify-content: space-between; align-items: flex-start; gap: 4mm; }
article dl { grid-template-columns: 16mm 1fr; font-size: 9pt; }
.number { display: inline-block; min-width: 7mm; padding: 0 1mm; border: 1pt solid; text-align: center; }
.boxes { display: flex; flex: none; gap: 1.5mm; }
.boxes span { width: 20mm; height: 8mm; padding: 0 1mm; border: 0.5pt solid; color: #444; font-size: 6.5pt; }
.banner { display: flex; justify-content: space-between; gap: 4mm; color: #444; }
.hint { color: #444; font-size: 8.5pt; }
.quote { white-space: pre-wrap; overflow-wrap: anywhere; }
.warning { padding: 1.5mm 2mm; border: 1.5pt solid; }
.warning strong { margin-right: 2mm; letter-spacing: 0.04em; }
@media screen { main { zoom: 1.15; } .paper { display: none; } }
@media screen and (max-width: 700px) { main { zoom: 1; padding: 4mm; } .boxes { display: none; } dl { grid-template-columns: 26mm 1fr; } table { display: block; overflow-x: auto; } }
@media print { main { max-width: none; padding: 0; } .banner, .screen { display: none; } code { display: inline-block; } .new-page { break-before: page; } }
`;

/** The page margins say which change, revision and plan a loose sheet belongs to. */
export function runbookStyles({ header, mark, digest }: RunbookDocument): string {
  const small = `font: 7.5pt ${SANS};`;
  return `${SHEET}@page {
  margin: 18mm 14mm;
  @top-left { content: ${cssString(header)}; ${small} }
  @top-right { content: ${cssString(mark)}; font: 700 10pt ${SANS}; }
  @bottom-left { content: ${cssString(digest)}; font: 7pt ${MONO}; }
  @bottom-right { content: "Page " counter(page) " of " counter(pages); ${small} }
}
`;
}
