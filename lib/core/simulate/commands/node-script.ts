import { AT_THE_NODE, NODE_VERBS, type Action } from '../../model';
import { UNKNOWN } from '../../shell';

/** What follows `sh` in `sh node.sh join w4 --like w1`. */
export function readNodeScript(args: readonly string[]): Action[] | undefined {
  const [script, written, host, ...rest] = args;
  const { bundle, script: name } = AT_THE_NODE;
  const verb = NODE_VERBS.find((one) => one === written);
  if (![name, `${bundle}/${name}`].includes(script!) || !verb || !host) return undefined;
  const namesAModel = verb === 'join' && rest.length === 2 && rest[0] === '--like';
  if ((rest.length > 0 && !namesAModel) || args.join().includes(UNKNOWN)) return undefined;
  return [{ type: 'node-script', verb, host, like: rest[1] }];
}
