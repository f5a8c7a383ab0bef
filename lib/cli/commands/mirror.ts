import type { Command } from 'commander';
import { registerMirrorCheck } from '../mirror/check';
import { registerMirrorList } from '../mirror/list';
import { registerMirrorPrepare } from '../mirror/prepare';
import { registerMirrorServe } from '../mirror/serve';
import { registerMirrorVerify } from '../mirror/verify';

export function registerMirror(program: Command): void {
  const mirror = program.command('mirror').description('carry downloads across an air gap');
  registerMirrorList(mirror);
  registerMirrorCheck(mirror);
  registerMirrorPrepare(mirror);
  registerMirrorVerify(mirror);
  registerMirrorServe(mirror);
}
