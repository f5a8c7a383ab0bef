import { Secrets } from '../../inventory';
import { listed, typedSecretIn } from '../../model';
import type { PlanRule } from '../rule';

export const typedSecret: PlanRule = {
  id: 'typed-secret',
  title: 'No secret is typed into the change',
  severity: 'acknowledge',
  firesWhen: 'A command or a note seems to hold a password, a token or a key.',
  why: 'What an author types is stored and printed as it is, and everyone who can see the cluster reads it.',
  fix: 'Read the secret from a file or a variable on the machine that runs the step.',
  checkPlan({ typed, cluster, trace }) {
    if (typed.length === 0) return 'not-applicable';
    const secrets = new Secrets([cluster.inventory, trace.end.cluster.inventory]);
    const signs = typed.flatMap(
      (text) => typedSecretIn(text) ?? (secrets.areIn(text) ? 'a secret of the inventory' : []),
    );
    if (signs.length === 0) return [];
    const message = `The change seems to hold ${listed([...new Set(signs)])}, which everyone who can see the cluster will read.`;
    return [{ severity: 'acknowledge', message, fix: typedSecret.fix }];
  },
};
