import type { Command } from 'commander';
import { registerBundleBuild } from '../bundle/build';
import { registerBundleUnpack } from '../bundle/unpack';
import { registerBundleVerify } from '../bundle/verify';

export function registerBundle(program: Command): void {
  const bundle = program.command('bundle').description('carry a plan across an air gap');
  registerBundleBuild(bundle);
  registerBundleUnpack(bundle);
  registerBundleVerify(bundle);
}
