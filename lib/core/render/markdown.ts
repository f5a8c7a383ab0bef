import { splitCode, type Block, type RunbookDocument } from './document';

/** One line that Markdown shows as it stands. An underscore inside a word starts no emphasis. */
function plain(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trimStart()
    .replace(/[\\`*[\]<>|~&#$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&')
    .replace(/^[-+=]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

function prose(text: string, { inTable = false } = {}): string {
  return splitCode(text)
    .map((part, index) => {
      if (index % 2 === 0) return (index > 0 && /^\s/.test(part) ? ' ' : '') + plain(part);
      const code = part.replace(/\p{Cc}/gu, ' ');
      return `\`${inTable ? code.replaceAll('|', '\\|') : code}\``;
    })
    .join('');
}

/** The fence is longer than any run of backticks inside, so the text cannot close it. */
function fenced(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const body = rows.map((row) => line(row.map((cell) => prose(cell, { inTable: true }))));
  return [line(head), line(head.map(() => '---')), ...body].join('\n');
}

function render(block: Block): string {
  switch (block.type) {
    case 'quote':
      return block.text
        .split(/\r\n?|\n/)
        .map((line) => `> ${plain(line)}`.trimEnd())
        .join('\n');
    case 'paragraph':
      return prose(block.text);
    case 'warning':
      return `> **${block.label}.** ${prose(block.text)}`;
    case 'list':
      return block.items.map((item) => `- ${prose(item)}`).join('\n');
    case 'facts':
      return block.facts
        .map(([label, text]) => `- **${plain(label)}:** ${prose(text)}`.trimEnd())
        .join('\n');
    case 'table':
      return table(block.head, block.rows);
    case 'code':
      return fenced(block.language, block.text);
    case 'figure':
      return render(block.otherwise);
    case 'signatures':
      return block.labels.map((label) => `- ${plain(label)}: ${'\\_'.repeat(20)}`).join('\n');
    case 'subheading':
      return `**${plain(block.text)}**`;
    case 'abridged':
    case 'repeat':
      return block.inFull.map(render).join('\n\n');
    case 'step':
      return [
        `### ${block.number}. ${plain(block.title)}`,
        ...(block.place ? [`${plain(block.place)}.`] : []),
        ...block.blocks.map(render),
        ...(block.isRecord ? [] : ['- [ ] Done']),
      ].join('\n\n');
  }
}

export function documentToMarkdown(document: RunbookDocument): string {
  const { title, header, mark, opening = [], sections } = document;
  const top = [`# ${plain(title)}`, `**${mark}** · ${plain(header)}`, ...opening.map(render)];
  const body = sections.flatMap(({ heading, blocks }) => [`## ${heading}`, ...blocks.map(render)]);
  return `${[...top, ...body].join('\n\n')}\n`;
}
