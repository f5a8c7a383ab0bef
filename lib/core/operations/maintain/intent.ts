import { listed, type Asked } from '../../model';
import { hostsNamedBy, refusal, type Situation, type Wish } from '../operation';

const TAKES_HOST_DOWN = /(?<![\w/.-])(reboot|shutdown|poweroff)(?![\w.-])/;

export function wishOfMaintain(maintain: Asked<'maintain'>, situation: Situation): Wish {
  const { run, manual, reboot } = maintain;
  if (run !== undefined && TAKES_HOST_DOWN.test(run)) {
    const cause =
      'Leave the reboot out of the command, and set reboot: then the plan proves that each host is back.';
    throw refusal(situation, 'run', cause);
  }
  const matched = hostsNamedBy(maintain.hosts, situation);
  const work = [
    ...(run === undefined ? [] : ['run a command']),
    ...(manual === undefined ? [] : [`“${manual}”`]),
    ...(reboot ? [reboot === true ? 'reboot' : 'reboot if required'] : []),
  ];
  return {
    maintenance: [{ ...maintain, matched }],
    summary: [`Maintain ${listed(matched)}: ${work.join(', ')}.`],
    typed: [run ?? [], manual ?? []].flat(),
  };
}
