import Papa from 'papaparse';
import { hostNameSchema, InputError, locate, type Problem } from '../../../model';
import { isIpAddress } from '../../cluster/address';
import { textFile } from '../encoding';
import { expandHostSeries, type NewHost } from '../host-series';
import { limitError, LIMITS } from '../limits';
import { cellValue, columnName, GROUPS_COLUMN, HOST_COLUMN, listIn } from './host-list-cells';

interface Row {
  line: number;
  cells: string[];
}

export interface ListedHost extends NewHost {
  groups?: string[];
}

export interface HostList {
  hosts: ListedHost[];
  warnings: Problem[];
}

const SPACES = ' ';
const SEPARATORS = ['\t', ';', ',', '|', SPACES];
const TITLE_ROWS = 20;

function splitRows(text: string, separator: string, preview = 0): Row[] {
  const source =
    separator === SPACES ? text.replace(/[^\S\n]+/g, SPACES).replace(/^ /gm, '') : text;
  const { data, errors } = Papa.parse<string[]>(source, {
    delimiter: separator,
    newline: '\n',
    preview,
  });
  let next = 1;
  const rows = data.map((cells) => {
    const line = next;
    next += cells.join('').split('\n').length;
    return {
      line,
      cells: cells.map((cell) =>
        cell
          .replace(/[\u200b\u200e\u200f\ufeff]/g, '')
          .replaceAll('\u00a0', ' ')
          .trim(),
      ),
    };
  });
  const broken = errors.find(({ type }) => type === 'Quotes');
  if (broken && !preview) {
    const cause = 'a quote is not closed at the end of its cell';
    throw new InputError({ line: rows[broken.row ?? 0]?.line, cause });
  }
  // Blank rows, comments, Markdown fences, and the rules of a text table.
  return rows.filter(({ cells }) => !/^(?:#|```|[-=+:| ]*$)/.test(cells.join('')));
}

const isHeader = ({ cells }: Row): boolean =>
  cells.some((cell) => columnName(cell) === HOST_COLUMN);
const filled = ({ cells }: Row): number => cells.filter(Boolean).length;

/** A title may hold the word "host" too, so the header is the fullest row that names that column. */
function headerOf(rows: Row[]): Row | undefined {
  const firstData = rows.findIndex(({ cells }) => cells.some(isIpAddress));
  const above = rows.slice(0, firstData < 0 ? TITLE_ROWS : firstData).filter(isHeader);
  return above.reduce<Row | undefined>(
    (best, row) => (best && filled(best) > filled(row) ? best : row),
    undefined,
  );
}

/** Spaces come last, because they also stand inside cells. */
function separatorOf(text: string): string {
  const sample = (separator: string): Row[] => splitRows(text, separator, 200);
  const splitsWell = (row: Row | undefined): boolean => row !== undefined && row.cells.length > 1;
  return (
    SEPARATORS.slice(0, -1).find((separator) => splitsWell(headerOf(sample(separator)))) ??
    SEPARATORS.find((separator) => sample(separator).some((row) => row.cells.some(isIpAddress))) ??
    SEPARATORS.find((separator) => splitsWell(sample(separator).at(-1))) ??
    ','
  );
}

/** With no header, only a name and one address can be told apart. */
function guessColumns(rows: Row[]): { columns: string[]; data: Row[] } {
  const start = Math.max(
    rows.findIndex(({ cells }) => cells.some(isIpAddress)),
    0,
  );
  const { cells, line } = rows[start]!;
  const columns = cells.map((cell) => cell && (isIpAddress(cell) ? 'ip' : HOST_COLUMN));
  const named = columns.filter(Boolean);
  // Above the first address there may be titles, but not hosts that lack one.
  const isTitle = (row: Row): boolean => !hostNameSchema.safeParse(row.cells.find(Boolean)).success;
  const isClear = named.includes(HOST_COLUMN) && new Set(named).size === named.length;
  if (isClear && rows.slice(0, start).every(isTitle)) return { columns, data: rows.slice(start) };
  const cause =
    'cannot tell which column is which: begin with a header such as "host,ansible_host,ip"';
  throw new InputError({ line, cause });
}

function namedColumns(header: Row): string[] {
  const columns = header.cells.map(columnName);
  columns.forEach((name, index) => {
    const refuse = (why: string): InputError =>
      new InputError({ line: header.line, cause: `the column "${header.cells[index]}" ${why}` });
    if (header.cells[index] && !/^[a-z_]\w*$/i.test(name)) {
      throw refuse('cannot be a variable: rename it with letters, digits and _, or remove it');
    }
    if (name && columns.indexOf(name) < index) throw refuse(`is a second ${name} column`);
  });
  return columns;
}

const isVariable = (column: string): boolean => ![HOST_COLUMN, GROUPS_COLUMN].includes(column);

function hostsOfRow({ cells }: Row, columns: string[]): ListedHost[] {
  const extra = cells.findIndex((cell, index) => cell && !columns[index]);
  if (extra >= 0) throw new InputError({ cause: `column ${extra + 1} has a value but no header` });
  const name = cells[columns.indexOf(HOST_COLUMN)];
  if (!name) throw new InputError({ cause: 'this row has no host name' });
  const vars = columns.flatMap((column, index) =>
    isVariable(column) && cells[index] ? [[column, cellValue(column, cells[index])]] : [],
  );
  const hosts = expandHostSeries(name, Object.fromEntries(vars));
  const fault = hostNameSchema.safeParse(hosts[0]!.host).error?.issues[0]?.message;
  if (fault) throw new InputError({ cause: fault });
  const groups = listIn(cells[columns.indexOf(GROUPS_COLUMN)] ?? '');
  return groups.length > 0 ? hosts.map((host) => ({ ...host, groups })) : hosts;
}

function headerWarnings({ line }: Row, columns: string[]): Problem[] {
  const role = columns.find((column) => /^(node_)?roles?$/.test(column));
  const causes = [
    columns.includes('ip') &&
      !columns.includes('ansible_host') &&
      'there is no ansible_host column, so Ansible will connect to these hosts by name',
    role && `the column ${role} only becomes a variable: all these hosts get the roles chosen here`,
  ];
  return causes.flatMap((cause) => (cause ? [{ line, cause }] : []));
}

function readRows(text: string): HostList {
  const stated = /^"?sep=(.)"?\n/i.exec(text);
  const body = stated ? text.slice(stated[0].length - 1) : text;
  const rows = splitRows(body, stated?.[1] ?? separatorOf(body));
  const header = headerOf(rows);
  const below = rows.filter(
    (row) => !header || (row.line > header.line && !sameCells(row, header)),
  );
  if (below.length === 0) throw new InputError({ cause: 'there is no host in this list' });
  const { columns, data } = header
    ? { columns: namedColumns(header), data: below }
    : guessColumns(rows);

  const lines = new Map<string, number>();
  const hosts: ListedHost[] = [];
  const hasAddresses = data.some(({ cells }) => cells.some(isIpAddress));
  for (const row of data) {
    try {
      // A note or a total under the table would otherwise become a host.
      if (hasAddresses && !row.cells.some((cell) => /[.:]\w/.test(cell))) {
        throw new InputError({
          cause: 'this row has no address, though others do: add one, or remove the row',
        });
      }
      for (const listed of hostsOfRow(row, columns)) {
        const { host, vars } = listed;
        if (lines.has(host))
          throw new InputError({ cause: `${host} is also on line ${lines.get(host)}` });
        if (hosts.length >= LIMITS.hosts) throw limitError('hosts');
        lines.set(host, row.line);
        hosts.push({
          ...listed,
          vars: header || !vars.ip ? vars : { ansible_host: vars.ip, ...vars },
        });
      }
    } catch (error) {
      throw locate(error, { line: row.line });
    }
  }
  return { hosts, warnings: header ? headerWarnings(header, columns) : [] };
}

function sameCells(left: Row, right: Row): boolean {
  return left.cells.join() === right.cells.join();
}

/** New hosts from CSV or from cells pasted from a spreadsheet. Each other column is a variable. */
export function readHostList(typed: string): HostList {
  const { path, text } = textFile('host list', typed);
  const inFile = (problem: Problem): Problem => ({ ...problem, file: path });
  try {
    if (text.includes('\0')) {
      throw new InputError({
        cause: 'this is not plain text: save the sheet as CSV, or paste its cells',
      });
    }
    const { hosts, warnings } = readRows(text.replace(/\r\n?/g, '\n'));
    return { hosts, warnings: warnings.map(inFile) };
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.problems.map(inFile)) : error;
  }
}
