// `npm run bench -- [PART...] [--against FOLDER]`. The method is in docs/performance.md.
import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { evidence } from './evidence';
import { changePage, lists, users } from './load';
import type { Result } from './measure';
import { mirror } from './mirror';
import { againstAnsible, growth } from './plan';
import { recheck } from './recheck';

async function plan(earlier?: string): Promise<Result[]> {
  const ini = await againstAnsible('ini', 'group_vars/all.yml', earlier);
  const inGroup = await againstAnsible('ini', 'group_vars/k8s_cluster/k8s-cluster.yml', earlier);
  const yaml = await againstAnsible('yaml', 'group_vars/all.yml', earlier);
  return [ini.result, inGroup.result, yaml.result, await recheck(ini.ansible)];
}

const PARTS = { plan, growth, evidence, lists, 'change-page': changePage, users, mirror };
const { positionals: chosen, values } = parseArgs({
  options: { against: { type: 'string' } },
  allowPositionals: true,
});
const earlier = values.against;
if (earlier && !existsSync(join(earlier, '.next/BUILD_ID'))) {
  throw new Error(`${earlier} is not a built checkout. In it, run: npm ci && npm run build`);
}
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`${unknown} is not one of ${Object.keys(PARTS).join(', ')}.`);

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}\n`);
console.log('| What | Measured | Target | Met |\n| --- | --- | --- | --- |');
for (const [name, measure] of Object.entries(PARTS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  for (const { what, measured, target, met } of await measure(earlier)) {
    console.log(`| ${what} | ${measured} | ${target} | ${met ? 'Yes' : '**No**'} |`);
    if (!met) process.exitCode = 1;
  }
}
