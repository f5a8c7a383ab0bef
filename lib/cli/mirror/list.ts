import type { Command } from 'commander';
import {
  findRelease,
  listDownloads,
  matchHosts,
  RELEASES,
  runView,
  type DownloadingRun,
} from '@/lib/core/inventory';
import { InputError, type Inventory } from '@/lib/core/model';
import { buildPlan, downloadingRuns } from '@/lib/core/plan';
import { ChangeFile } from '../change-file';
import { profileOption } from '../commands/cluster-options';
import { print, printJson, printWarnings, warn } from '../output';
import { loadInventory } from '../read-files';
import { Stop } from '../stop';
import { checkoutTag, readCheckout } from './checkout';
import { factReader, type FactOptions } from './host-facts';
import { doubtLines, listLines } from './list-text';

interface Options extends FactOptions {
  kubesprayDir: string;
  kubespray?: string;
  treatAs?: string;
  change?: string;
  profile?: string;
  mask: boolean;
  json?: boolean;
}

function tagOf({ kubesprayDir, kubespray, treatAs }: Options): string | undefined {
  const own = checkoutTag(kubesprayDir);
  if (own && kubespray && own !== kubespray && !treatAs)
    throw new InputError({ file: kubesprayDir, cause: `this is ${own}, not ${kubespray}` });
  return kubespray ?? own ?? treatAs;
}

/** The release only decides how groups are built, so a newer tag is read like the newest known. */
function wholeCluster(inventory: Inventory, tag: string | undefined): DownloadingRun {
  const view = runView(inventory, RELEASES.find((one) => one.tag === tag) ?? RELEASES.at(-1)!);
  const { hosts } = matchHosts('k8s_cluster:etcd', view.groups);
  if (hosts.length === 0) throw new InputError({ cause: 'no host is in k8s_cluster or etcd' });
  return { view, hosts };
}

function runsOfChange(inventory: Inventory, path: string, options: Options): DownloadingRun[] {
  const tag = tagOf(options);
  if (!tag) {
    const cause = 'it has no galaxy.yml to tell its tag. Give that with --kubespray';
    throw new InputError({ file: options.kubesprayDir, cause });
  }
  const file = new ChangeFile(options.change!);
  const change = file.read();
  const stepInventories = file.readStepInventories(change);
  const request = { inventory, tag, treatAs: options.treatAs, change, stepInventories };
  const result = file.locating(() =>
    buildPlan({ ...request, inventoryPath: inventory.profile?.inventoryPath ?? path }),
  );
  const runs = downloadingRuns(inventory, result);
  const blocks = result.plan.findings.filter(({ severity }) => severity === 'block');
  if (blocks.length > 0 && runs.length === 0) {
    const reasons = blocks.map(({ message }) => message);
    throw new Stop('This change is blocked, so what it would download is not known.', reasons);
  }
  if (blocks.length > 0) warn(['warning: This change is blocked. quorate plan says why.']);
  return runs;
}

function list(path: string, options: Options): void {
  const { inventory, hostsPath, warnings } = loadInventory(path, options.profile);
  printWarnings(warnings);
  const kubespray = readCheckout(options.kubesprayDir);
  const treatedAs = options.treatAs && findRelease(options.treatAs).tag;
  const whole = wholeCluster(inventory, treatedAs || tagOf(options));
  const runs = options.change ? runsOfChange(inventory, hostsPath, options) : [whole];
  const views = [whole, ...runs].map(({ view }) => view);
  const found = listDownloads({
    runs,
    kubespray,
    factsOf: factReader(options, views),
    showsSecrets: !options.mask,
  });
  if (options.json) printJson(found);
  else print(listLines(found));
  warn(doubtLines(found));
  const lacksFacts =
    found.assumptions.length > 0 || found.unknown.some(({ kind }) => kind === 'package');
  if (lacksFacts) warn(['--arch, --os and --facts say what the hosts are.']);
}

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function registerMirrorList(mirror: Command): void {
  mirror
    .command('list')
    .description('name the files, images and packages that the hosts will download')
    .argument('<hosts-file>', 'a hosts file, or a folder or archive with one inventory')
    .requiredOption('--kubespray-dir <folder>', 'the Kubespray checkout that will run')
    .option('--change <file>', 'only what this change downloads')
    .option('--arch <[hosts=]name>', 'such as arm64, or gpu=arm64; may be repeated', repeated)
    .option('--os <[hosts=]name>', 'such as ubuntu-24.04; may be repeated', repeated)
    .option('--facts <folder>', 'Ansible’s JSON fact cache, or what ansible -m setup --tree wrote')
    .option('--kubespray <tag>', 'the checkout’s tag (default: as its galaxy.yml says)')
    .option('--treat-as <tag>', 'a known tag whose facts stand in for a fork or an unknown tag')
    .addOption(profileOption())
    .option('--no-mask', 'keep the logins in URLs')
    .option('--json', 'print JSON, which check and prepare read')
    .action(list);
}
