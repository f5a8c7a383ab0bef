// The runner that travels in a bundle: one file that needs only Node.
import { registerBundleVerify } from '../bundle/verify';
import { registerRun } from '../commands/run';
import { registerMirrorServe } from '../mirror/serve';
import { registerMirrorVerify } from '../mirror/verify';
import { newProgram, runCommandLine } from '../program';

const program = newProgram('Check and run a Quorate bundle.');
registerRun(program);
registerBundleVerify(program.command('bundle').description('check a bundle'));
const mirror = program.command('mirror').description('check and serve a prepared mirror');
registerMirrorVerify(mirror);
registerMirrorServe(mirror);
await runCommandLine(program, process.argv.slice(2));
