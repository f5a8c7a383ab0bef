// `npm run lab`: see docs/lab.md.
import { existsSync } from 'node:fs';
import { Command } from 'commander';
import type { Checkouts } from './controller';
import { install } from './install';
import { ending, LAB, savedFolder, startScript } from './machines';
import { shortfalls, writeRecord, type LabRecord } from './record';
import { runScenarios } from './run';
import { scenarioNamed, SCENARIOS, type Scenario } from './scenarios';
import { SHAPES, VERSIONS } from './shapes';

async function script(name: string, ...words: string[]): Promise<void> {
  const { exitCode } = await ending(startScript(name, words), (text) => process.stderr.write(text));
  if (exitCode !== 0) process.exit(exitCode);
}

function requireKnown(names: string[], known: string[]): void {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no ${unknown}. Choose from: ${known.join(', ')}.`);
}

async function build(shapes: string[], checkouts: Checkouts): Promise<void> {
  requireKnown(shapes, Object.keys(SHAPES));
  const versions = shapes.map((shape) => VERSIONS[SHAPES[shape]!.tag]!.kubernetes);
  await script('build.sh', ...new Set(versions));
  for (const shape of shapes) {
    if (!existsSync(savedFolder(shape))) await install(shape, checkouts);
    console.log(`${shape} is installed and saved.`);
  }
}

function tell(record: LabRecord): void {
  const { scenario: name, seconds, observer } = record;
  const faults = shortfalls(scenarioNamed(name)!, record);
  const failed = `${observer.failedWrites.length} of ${observer.writes}`;
  console.log(`${name}: ${seconds} s, ${failed} writes failed.`);
  for (const fault of faults) console.log(`  ${fault}.`);
  if (faults.length > 0) process.exitCode = 1;
}

function requireOneCluster(scenarios: Scenario[]): void {
  for (const [index, next] of scenarios.slice(1).entries()) {
    const earlier = scenarios[index]!;
    const isAsItWas = Object.keys(earlier.after).length === 0 && earlier.follows === next.follows;
    if (next.follows !== earlier.name && !(isAsItWas && next.shape === earlier.shape))
      throw new Error(`${next.name} does not start from the cluster that ${earlier.name} leaves.`);
  }
}

async function run(names: string[], options: { quorate?: string; inTurn?: true }): Promise<void> {
  const { quorate, inTurn } = options;
  requireKnown(
    names,
    SCENARIOS.map(({ name }) => name),
  );
  const scenarios = names.map((name) => scenarioNamed(name)!);
  if (inTurn) requireOneCluster(scenarios);
  await script('nodes.sh', 'check');
  for (const group of inTurn ? [scenarios] : scenarios.map((scenario) => [scenario])) {
    const { name, shape, follows, isBaseline = false } = group[0]!;
    if (!existsSync(savedFolder(follows ?? shape)))
      throw new Error(
        `${name} needs a saved cluster: ${follows ? `run ${follows}` : `build ${shape}`}.`,
      );
    if (isBaseline !== (quorate !== undefined))
      throw new Error('--quorate goes with the baseline, which needs it.');

    for (const record of await runScenarios(group, quorate ?? '.')) {
      writeRecord(record);
      tell(record);
    }
  }
}

const program = new Command('lab').description('Runs plans on real Kubespray clusters.');
program
  .command('build')
  .description('fetch the programs, then install and save clusters')
  .argument('[shapes...]', Object.keys(SHAPES).join(', '), ['stacked'])
  .requiredOption('--kubespray <checkout>', 'a git clone of Kubespray, with its tags')
  .option('--ansible <checkout>', 'a git clone of ansible-core, for tags that cannot use 2.17')
  .action(build);
program
  .command('run')
  .description('run scenarios, and record them')
  .argument('<scenarios...>', SCENARIOS.map(({ name }) => name).join(', '))
  .option('--quorate <checkout>', 'for the baseline: a built checkout of the earlier Quorate')
  .option('--in-turn', 'on one cluster, with one round of restarts and one further worker')
  .action(run);
program
  .command('report')
  .description('rewrite the tables of docs/proof.md, and what plans say of the lab')
  .action(async () => (await import('./generate')).writeGeneratedFiles());
program
  .command('down')
  .description('end every node, also after a crash; saved clusters stay')
  .action(() => script('nodes.sh', 'down'));

program.parseAsync().catch((error: Error) => {
  console.error(`${error.message}\nEach run's log is in ${LAB}/logs.`);
  process.exit(2);
});
