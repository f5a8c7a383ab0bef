import type { PlanRule, Report } from '../rule';

export const releaseUnverified: PlanRule = {
  id: 'release-unverified',
  title: 'The Kubespray release is one whose source was read',
  severity: 'acknowledge',
  firesWhen:
    'The release’s facts are provisional, or the tag or fork is unknown and `--treat-as TAG` stands in for it.',
  why: 'Asserts, flags and member removal differ from one tag to the next, so a plan is only as right as its facts.',
  fix: 'Run `npm run verify-release` against the checkout, which lists the facts that do not hold there.',
  checkPlan({ tag, cluster: { release } }) {
    const messages = [
      tag !== release.tag &&
        `Kubespray ${tag} is not a known tag. The plan takes it to behave as ${release.tag} does.`,
      release.provisional &&
        `The facts for Kubespray ${release.tag} are provisional: they were read from unreleased source.`,
    ];
    return messages
      .filter((message) => message !== false)
      .map((message): Report => ({ severity: 'acknowledge', message, fix: releaseUnverified.fix }));
  },
};
