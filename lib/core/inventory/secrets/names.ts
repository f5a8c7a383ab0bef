export const MASK = '********';

const MAY_BE_SECRET = /pass|pw|psk|secret|token|cred|key|auth|bgppeers/i;
const SECRET_WORD =
  /(?:password|passwd|passphrase|secret|token|credential|apikey|accesskey|secretkey|privatekey|authkey)s?\d*$|(?:(?<!by|com)pass|pwd|pw|^psk|^creds|^bgppeers)\d*$/;

/** A "key" is a secret unless it is one of these kinds. */
const HARMLESS_KEY_KIND =
  /^(?:public|pub|authorized|host|gpg|repo|apt|label|taint|topology|annotation|selector|sort|ssl|tls)$/;

/** After a secret word, these say that the variable is about a secret and does not hold it. */
const ABOUT_A_SECRET =
  /^(?:file|files|filename|path|dir|directory|name|names|namespace|ref|id|url|uri|endpoint|enabled?|ttl|timeout|length|size|type|algorithm|resources|auth|authentication|mode|method|policy|expiration|duration|provider|providers|port|user|username|version|checking|usage|verify|store)$/;

/** Base64 may begin with a slash too, so a path needs a usual beginning or ending. */
const PATH =
  /^(?:~|\.\.?|\$\{?HOME\}?|\{\{ *\w+ *\}\}|\/(?:etc|home|root|opt|var|usr|srv|tmp|run))\/[\w./{} -]+$|^[\w./-]+\.(?:pem|key|pub)$/;

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

/** Whether a variable, key or flag of this name holds a password, token or key. */
export function isSecretName(name: string): boolean {
  if (!MAY_BE_SECRET.test(name)) return false;
  const words = wordsOf(name);
  // A registry's or a proxy's `auth` is a user and password in base64.
  if (/^(?:.*(?:basic|registry|proxy) )?auth(?:orization)?$/.test(words.join(' '))) return true;
  const last = words.findLastIndex((word, index) => {
    if (word !== 'key' && word !== 'keys') return SECRET_WORD.test(word);
    // A bare `key` is a taint's or a selector's.
    return index > 0 && !HARMLESS_KEY_KIND.test(words[index - 1]!);
  });
  return last >= 0 && !words.slice(last + 1).some((word) => ABOUT_A_SECRET.test(word));
}

/** Among the fields of a login, those that say whose it is or where it is used. */
export function describesSecret(field: string): boolean {
  const last = wordsOf(field).at(-1) ?? '';
  return ABOUT_A_SECRET.test(last) || /^(?:registry|host|server|address|email|region)$/.test(last);
}

const SWITCH = /^(?:|true|false|yes|no|null|none|~|\{\}|\[\]|\*{8})$/i;
const REFERENCE = /^\{\{ *[A-Za-z_][\w.]* *\}\}$/;
const LOOKUP = /^\{\{ *lookup\(['"](?:env|file|password)['"],[^|(),]*\)(?: *\| *\w+)* *\}\}$/;

/** Text that only names another variable. */
export const isReference = (text: string): boolean => REFERENCE.test(text);

/** Text that gives nothing away even under a secret's name: a switch, a reference or a path. */
export function isHarmlessValue(name: string, text: string): boolean {
  if (SWITCH.test(text) || isReference(text) || LOOKUP.test(text)) return true;
  return /keys?$/i.test(name) && PATH.test(text);
}
