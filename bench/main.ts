// `npm run bench [-- plan | evidence | load]`. The method is in docs/performance.md.
import { cpus } from 'node:os';
import { evidence } from './evidence';
import { load } from './load';
import type { Result } from './measure';
import { againstAnsible, growth } from './plan';
import { recheck } from './recheck';

async function plan(): Promise<Result[]> {
  const ini = await againstAnsible('ini');
  const yaml = await againstAnsible('yaml');
  return [ini.result, yaml.result, await recheck(ini.ansible), ...(await growth())];
}

const PARTS = { plan, evidence, load };
const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`${unknown} is not one of ${Object.keys(PARTS).join(', ')}.`);

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}\n`);
console.log('| What | Measured | Target | Met |\n| --- | --- | --- | --- |');
for (const [name, measure] of Object.entries(PARTS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  for (const { what, measured, target, met } of await measure()) {
    console.log(`| ${what} | ${measured} | ${target} | ${met ? 'Yes' : '**No**'} |`);
    if (!met) process.exitCode = 1;
  }
}
