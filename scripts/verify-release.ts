// Reports which recorded facts about a Kubespray release no longer hold in a checkout.
import { writeFileSync } from 'node:fs';
import { program } from 'commander';
import { VARIABLE_RECORD } from '@/lib/core/inventory/releases/variables';
import { InputError } from '@/lib/core/model';
import { openCheckout } from './verify-release/checkout';
import { readRunTimeNames, readVariables } from './verify-release/read-variables';
import { formatRecord, withTag } from './verify-release/record';
import { verifyRelease } from './verify-release/report';

const RECORD_FILE = new URL('../lib/core/inventory/releases/variables.json', import.meta.url);

function run(folder: string, tag: string, options: { record?: boolean }): void {
  if (!/^v\d+\.\d+\.\d+$/.test(tag)) throw new InputError({ cause: 'Give a tag such as v2.30.0.' });
  const checkout = openCheckout(folder);
  const { holds, lines } = verifyRelease(checkout, tag, VARIABLE_RECORD);
  console.log(lines.join('\n'));
  process.exitCode = holds ? 0 : 1;
  if (!options.record) return;
  const record = withTag(VARIABLE_RECORD, tag, readVariables(checkout), readRunTimeNames(checkout));
  writeFileSync(RECORD_FILE, formatRecord(record));
  console.log(`Recorded the variables of ${tag}. Run again without --record to see what is left.`);
}

try {
  program
    .name('npm run verify-release --')
    .argument('<checkout>', 'a Kubespray checkout')
    .argument('<tag>', 'the tag that it stands for')
    .option(
      '--record',
      "write the checkout's variables to lib/core/inventory/releases/variables.json",
    )
    .action(run)
    .parse();
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
