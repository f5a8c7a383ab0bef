import type { Sighting } from '../../model';

const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const DAY = '(?<month>[A-Z][a-z]{2}) +(?<day>\\d\\d?)';
const FORMS = [
  // The collect script's: "certificate apiserver on cp1 notAfter=Mar  6 12:00:00 2027 GMT"
  `^certificate (?<name>\\S+) on (?<host>\\S+) notAfter=${DAY} (?<time>\\d\\d:\\d\\d):\\d\\d (?<year>\\d{4}) GMT$`,
  // kubeadm's: "apiserver   Mar 06, 2027 12:00 UTC   364d   ca   no"
  `^(?<name>[\\w.-]+) +${DAY}, (?<year>\\d{4}) (?<time>\\d\\d:\\d\\d) UTC\\s`,
].map((form) => new RegExp(form));

export function readExpiry(line: string): Sighting | undefined {
  const found = FORMS.map((form) => form.exec(line)?.groups).find(Boolean);
  if (!found) return undefined;
  const { name = '', host = null, year, month = '', day = '', time } = found;
  const number = String(MONTHS.indexOf(month) / 3 + 1).padStart(2, '0');
  const at = new Date(`${year}-${number}-${day.padStart(2, '0')}T${time}:00Z`);
  if (Number.isNaN(at.getTime())) return undefined;
  return { kind: 'certificate-expiry', items: [{ name, host, expires: at.toISOString() }] };
}
