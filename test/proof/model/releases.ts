// Taken from Kubespray's source, not from lib/core/inventory/releases, so that a slip there shows up here.

export const TAGS = [
  'v2.25.0',
  'v2.25.1',
  'v2.26.0',
  'v2.26.1',
  'v2.27.0',
  'v2.27.1',
  'v2.28.0',
  'v2.28.1',
  'v2.29.0',
  'v2.29.1',
  'v2.30.0',
  'v2.31.0',
  'v2.32.0',
];

export function behaviourOf(tag) {
  const from = (first) => TAGS.indexOf(tag) >= TAGS.indexOf(first);
  const within = (first, last) => from(first) && TAGS.indexOf(tag) <= TAGS.indexOf(last);
  return {
    buildsClusterGroup: from('v2.27.0'),
    throttlesRestarts: from('v2.27.0'),
    assertsFactCache: from('v2.27.0'),
    validatesEveryRun: from('v2.28.0'),
    factsPlaybookValidates: from('v2.29.0'),
    removalNeedsNode: within('v2.28.0', 'v2.29.0'),
    removalNeedsPeerUrl: from('v2.29.1'),
    removalSkipsUnknownMember: !from('v2.27.0') || from('v2.31.0'),
    quotesInitialCluster: tag === 'v2.28.0',
    startsEventsEarly: !from('v2.32.0'),
    installsEtcdFirst: from('v2.31.0'),
    keepsJoinAddressInAdminConf: from('v2.31.0'),
    upgradeRefreshes: !within('v2.26.0', 'v2.27.0'),
    waitsForControlPlanes: from('v2.30.0'),
  };
}

/** The last tag of each run of tags that behave alike. */
export const DISTINCT_TAGS = [
  ...new Map(TAGS.map((tag) => [JSON.stringify(behaviourOf(tag)), tag])).values(),
];
