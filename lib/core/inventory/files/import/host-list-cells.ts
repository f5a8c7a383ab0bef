import { InputError, type Json } from '../../../model';
import { isIpAddress } from '../../cluster/address';
import { isSecretName } from '../../secrets/names';

export const HOST_COLUMN = 'host';
export const GROUPS_COLUMN = 'groups';

/** Headers, by their letters and digits alone. */
const SPELLINGS: [string, RegExp][] = [
  [HOST_COLUMN, /^(?:(?:host|node|server|machine|inventoryhost)(?:s|names?)?|name|fqdn)$/],
  [GROUPS_COLUMN, /^(?:ansible|inventory|host)?group(?:s|names?)?$/],
  ['ansible_host', /^(?:ansiblehost|ssh(?:host|ip|address))$/],
  ['ansible_port', /^(?:ansible|ssh)?port$/],
  ['ansible_user', /^(?:ansible|ssh)?user$/],
  ['ip', /^(?:(?:node)?ip(?:v4)?(?:addr|address)?|address)$/],
  ['ip6', /^ipv?6(?:address)?$/],
  ['access_ip', /^accessip$/],
  ['node_labels', /^(?:node)?labels$/],
  ['node_taints', /^(?:node)?taints$/],
];

/** The variable that a header names. */
export function columnName(header: string): string {
  const words = header
    .normalize('NFKC')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/\s*[*:]$/, '')
    .split(/[\s-]+/);
  const letters = words.join('').replace(/[_.]/g, '');
  return SPELLINGS.find(([, spelling]) => spelling.test(letters))?.[0] ?? words.join('_');
}

export const listIn = (cell: string): string[] => cell.split(/[\s,;]+/).filter(Boolean);

function labels(cell: string): Json {
  const pairs = listIn(cell);
  if (pairs.every((pair) => /^[^=]+=[^=]*$/.test(pair))) {
    return Object.fromEntries(pairs.map((pair) => pair.split('=')));
  }
  throw new InputError({ cause: `labels are written key=value, not ${JSON.stringify(cell)}` });
}

/** Throws InputError on what a spreadsheet makes of an address or a port. */
export function cellValue(column: string, cell: string): Json {
  const refuse = (what: string): InputError =>
    new InputError({ cause: `${column} is ${JSON.stringify(cell)}, which is not ${what}` });
  if (/^(?:access_)?ip6?$/.test(column) && !isIpAddress(cell)) throw refuse('an IP address');
  if (column === 'ansible_host' && !isIpAddress(cell) && !/^(?=.*[a-z])[\w.-]+$/i.test(cell)) {
    throw refuse('an IP address or a host name');
  }
  if (column === 'ansible_port') {
    if (!/^\d{1,5}(?:[.,]0{1,2})?$/.test(cell) || parseInt(cell) > 65_535) throw refuse('a port');
    return parseInt(cell, 10);
  }
  if (column === 'node_labels') return labels(cell);
  if (column === 'node_taints') return listIn(cell);
  if (isSecretName(column)) return cell;
  if (/^(?:true|false)$/i.test(cell)) return cell.toLowerCase() === 'true';
  return /^(?:0|[1-9]\d{0,14})$/.test(cell) ? Number(cell) : cell;
}
