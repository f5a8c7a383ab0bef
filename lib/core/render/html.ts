import { CODE_WIDTH, splitCode, type Block, type RunbookDocument, type Section } from './document';
import { escapeMarkup } from './escape';
import { runbookStyles } from './html-styles';
import { printedWidth, wrapCommand } from './wrap-command';

/** The lines of code that fit on a sheet of Letter. */
const PAGE_LINES = 56;

function prose(text: string): string {
  return splitCode(text)
    .map((part, index) =>
      index % 2 === 0 ? escapeMarkup(part) : `<code>${escapeMarkup(part)}</code>`,
    )
    .join('');
}

function diffLines(patch: string): string {
  return patch
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => {
      const text = escapeMarkup(line);
      if (/^(\+\+\+|---) /.test(line)) return text;
      if (line.startsWith('+')) return `<ins>${text}</ins>`;
      return line.startsWith('-') ? `<del>${text}</del>` : text;
    })
    .join('\n');
}

/** A screen wraps a long line without breaking it for whoever copies it; paper cannot. */
function command(text: string): string {
  const wrapped = wrapCommand(text, CODE_WIDTH);
  const lines = wrapped.split('\n');
  const overflows =
    lines.length > PAGE_LINES || lines.some((line) => printedWidth(line) > CODE_WIDTH);
  const caution = overflows
    ? '<p class="paper">This command does not fit the page whole. Copy it from the screen instead.</p>'
    : '';
  if (wrapped === text) return `${caution}<pre>${escapeMarkup(text)}</pre>`;
  return `<pre class="screen">${escapeMarkup(text)}</pre>${caution}<pre class="paper">${escapeMarkup(wrapped)}</pre>`;
}

const each = <Item>(items: readonly Item[], toHtml: (item: Item) => string): string =>
  items.map(toHtml).join('');

function render(block: Block): string {
  switch (block.type) {
    case 'quote':
      return `<p class="quote">${escapeMarkup(block.text)}</p>`;
    case 'paragraph':
      return `<p>${prose(block.text)}</p>`;
    case 'warning':
      return `<p class="warning"><strong>${escapeMarkup(block.label)}</strong> ${prose(block.text)}</p>`;
    case 'list':
      return `<ul>${each(block.items, (item) => `<li>${prose(item)}</li>`)}</ul>`;
    case 'facts':
      return `<dl>${each(block.facts, ([label, text]) => `<dt>${escapeMarkup(label)}</dt><dd>${prose(text)}</dd>`)}</dl>`;
    case 'table': {
      const head = each(block.head, (cell) => `<th scope="col">${escapeMarkup(cell)}</th>`);
      const rows = each(
        block.rows,
        (row) => `<tr>${each(row, (cell) => `<td>${prose(cell)}</td>`)}</tr>`,
      );
      return `<table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table>`;
    }
    case 'code':
      if (block.language === 'text') return `<pre class="output">${escapeMarkup(block.text)}</pre>`;
      return block.language === 'diff'
        ? `<pre class="diff">${diffLines(block.text)}</pre>`
        : command(block.text);
    case 'figure':
      return `<figure>${block.svg}<figcaption>${prose(block.caption)}</figcaption></figure>`;
    case 'step': {
      const title = `<h3><span class="number">${block.number}</span> ${escapeMarkup(block.title)}</h3>`;
      const boxes = block.isRecord
        ? ''
        : '<div class="boxes"><span>Time</span><span>Initials</span></div>';
      return `<article><header>${title}${boxes}</header>\n${each(block.blocks, render)}</article>\n`;
    }
  }
}

function section({ heading, startsPage, keepsTogether, blocks }: Section): string {
  const classes = [startsPage && 'new-page', keepsTogether && 'whole'].filter(Boolean).join(' ');
  return `<section${classes && ` class="${classes}"`}><h2>${escapeMarkup(heading)}</h2>\n${each(blocks, render)}</section>\n`;
}

export function documentToHtml(document: RunbookDocument): string {
  const { title, header, mark, sections } = document;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeMarkup(title)}</title>
<style>${runbookStyles(document)}</style>
</head>
<body>
<main>
<p class="banner"><span>${escapeMarkup(header)}</span> <strong>${mark}</strong></p>
<p class="screen hint">Print from Chrome or Edge, which put the digest and the page number on every page.</p>
<h1>${escapeMarkup(title)}</h1>
${each(sections, section)}</main>
</body>
</html>
`;
}
