// Secrets that are known by where they stand, whatever the variable is called.
import { isHarmlessValue, MASK } from './names';

/** Gives what is shown in a secret's place. */
export type Hide = (secret: string) => string;

/** Up to the end of one URL, which may stand in a list or in JSON. */
const IN_URL = String.raw`(?:(?!://|["'][,:}\]])\S)`;
const SERVER = String.raw`(?!sha\d)[\w[{]`;
const SERVER_WITH_PORT = String.raw`(?!sha\d)[\w.-]+:\d`;

/** Each has two groups: what comes before the secret, and the secret. */
const PLACES: RegExp[] = [
  // A password may hold "@" and "/", so it ends at the last "@". Digits and "/" are a port and a path.
  String.raw`(://[^\s:'"[]{0,200}:)(?!\d+[/,])(${IN_URL}{1,500})(?=@${SERVER})`,
  String.raw`(://[^\s:'"[]{0,200}:)(\d+[/,]${IN_URL}{0,500})(?=@${SERVER_WITH_PORT})`,
  // A token in the user's place.
  String.raw`(https?://|://(?=[\w-]{20}))([^\s/:@'"]{1,500})(?=@[^\s@]*(?:\s|$))`,
  // No scheme, as proxies are often written.
  String.raw`((?<![^\s="'])(?!mailto:)[\w.\\-]{1,100}:)(?!//|\d+,|["'])(${IN_URL}{1,500})(?=@(?!sha\d)[\w-]+(?:\.\w|:\d))`,
  String.raw`((?:proxy|PROXY)["']?[=:] *["']?(?!\w+://)[^\s:'"]{1,200}:)(${IN_URL}{1,500})(?=@${SERVER})`,
  String.raw`(\bsshpass +-p *['"]?)((?<=')[^']*|(?<=")[^"]*|[^\s'"]+)`,
  String.raw`(\b(?:Bearer|Basic) )(?![a-z]+\b)([\w.~+/=-]{8,})`,
  String.raw`((?<!\S)(?:--(?:proxy-)?user[= ]|-u )['"]?(?!\d+:\d+\b)[\w.@-]+:)([^\s'"]+)`,
  // kubeadm's bootstrap token and certificate key, also inside Ansible's JSON.
  String.raw`((?<![\w.-])|\\n)([a-z\d]{6}\.[a-z\d]{16})(?![\w-]|\.\w)`,
  String.raw`([Cc]ertificate key:(?:\\[nr]|[\s"',]){0,20})([\da-f]{64})`,
  // A service account's token.
  String.raw`(\b)(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`,
].map((source) => new RegExp(source, 'g'));

const HINT = /@|Bearer |Basic |sshpass|-user|-u |ertificate key|eyJ|\.[a-z\d]{16}/;

/** A quick look, so that most lines are never searched. */
export const mayHoldPlace = (text: string): boolean => HINT.test(text);

export function maskPlaces(line: string, hide: Hide): string {
  if (!mayHoldPlace(line)) return line;
  const replace = (whole: string, before: string, secret: string): string =>
    secret === MASK ? whole : before + hide(secret);
  return PLACES.reduce((text, place) => text.replace(place, replace), line);
}

/** A variable's whole value, where a password may also hold spaces, quotes or a template. */
const LOGIN = /^(\w+:\/\/)?([^:]*:)?(.+)(?=@[^@]+$)/s;

/** The password in the value of a proxy, or of a URL whose login is a template. */
export function maskLogin(name: string, text: string, hide: Hide): string {
  if (!text.includes('@')) return text;
  const isProxy = /proxy(?:_url)?$/i.test(name);
  if (!isProxy && !/^\w+:\/\/[^/]*\{\{[^/]*@/.test(text)) return text;
  return text.replace(LOGIN, (whole, scheme = '', user = '', secret: string) => {
    const shown = hide(secret);
    return isHarmlessValue('', secret) ? whole : `${scheme}${user}${shown}`;
  });
}
