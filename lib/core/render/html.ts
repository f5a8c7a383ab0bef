import { splitCode, type Block, type RunbookDocument, type Section } from './document';
import { escapeMarkup } from './escape';
import { commandHtml, diffHtml } from './html-code';
import { runbookStyles } from './html-styles';

function prose(text: string): string {
  return splitCode(text)
    .map((part, index) =>
      index % 2 === 0 ? escapeMarkup(part) : `<code>${escapeMarkup(part)}</code>`,
    )
    .join('');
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
      return `<dl class="${block.isRunIn ? 'run-in' : 'grid'}">${each(block.facts, ([label, text]) => `<div><dt>${escapeMarkup(label)}</dt> <dd>${prose(text)}</dd></div> `)}</dl>`;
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
      return block.language === 'diff' ? diffHtml(block.text) : commandHtml(block.text);
    case 'figure':
      return `<figure>${block.svg}<figcaption>${prose(block.caption)}</figcaption></figure>`;
    case 'subheading':
      return `<p class="subheading"><strong>${escapeMarkup(block.text)}</strong> ${prose(block.note ?? '')}</p>`;
    case 'abridged':
      return each(block.blocks, render);
    case 'signatures':
      return `<p class="signatures">${each(block.labels, (label) => `<span>${escapeMarkup(label)}</span> `)}</p>`;
    case 'step': {
      const title = `<h3 class="tick">${block.number}. ${escapeMarkup(block.title)}</h3>`;
      const place = block.place ? ` <span class="place">${escapeMarkup(block.place)}</span>` : '';
      return `<article><header>${title}${place}</header>\n${each(block.blocks, render)}</article>\n`;
    }
    case 'repeat': {
      const rounds = each(block.rounds, (round) => `<li class="tick">${escapeMarkup(round)}</li> `);
      return `<article class="repeat"><h3>${escapeMarkup(block.title)}</h3><ol>${rounds}</ol></article>\n`;
    }
  }
}

function classAttribute(classes: Record<string, boolean | undefined>): string {
  const names = Object.keys(classes).filter((name) => classes[name]);
  return names.length > 0 ? ` class="${names.join(' ')}"` : '';
}

function section({ heading, startsPage, keepsTogether, isScreenOnly, blocks }: Section): string {
  const classes = { 'new-page': startsPage, whole: keepsTogether, screen: isScreenOnly };
  return `<section${classAttribute(classes)}><h2>${escapeMarkup(heading)}</h2>\n${each(blocks, render)}</section>\n`;
}

export function documentToHtml(document: RunbookDocument): string {
  const { title, header, mark, opening = [], isChecklist, isDense, sections } = document;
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
<main${classAttribute({ checklist: isChecklist, dense: isDense })}>
<p class="banner"><span>${escapeMarkup(header)}</span> <strong>${mark}</strong></p>
<p class="screen hint">Print from Chrome or Edge, which put the digest and the page number on every page.</p>
<h1>${escapeMarkup(title)}</h1>
${each(opening, render)}${each(sections, section)}</main>
</body>
</html>
`;
}
