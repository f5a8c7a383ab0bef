import type { Behaviour, Release } from '../../model';

interface ReleaseChange extends Partial<Omit<Release, 'tag' | 'kubeVersion' | 'behaviour'>> {
  tag: string;
  kubeVersion?: Partial<Release['kubeVersion']>;
  behaviour?: Partial<Behaviour>;
}

const OLDEST: Release = {
  tag: 'v2.25.0',
  provisional: false,
  ansibleCore: { from: '2.16.4', below: '2.17.0' },
  ansiblePackage: '9.5.1',
  kubeVersion: { default: 'v1.29.5', minimum: 'v1.27.0', leadingV: 'required' },
  behaviour: {
    buildsClusterGroup: false,
    factsPlaybookValidates: false,
    evenEtcdAssert: 'preinstall',
    assertsFactCache: false,
    limitHidesAddresses: false,
    removalWithoutNode: 'resets-workers',
    throttlesEtcdRestarts: false,
    memberLookup: 'ip-substring',
    memberNotFound: 'skipped',
    upgradeRefreshesEtcdServers: true,
    firstControlPlane: 'first-listed-node',
    readsKeyFromInventoryFirst: true,
    waitsForAllControlPlanes: false,
    ciliumNeedsEtcd: 'always',
    hasUnderscorePlaybooks: false,
    hasInternalFacts: false,
    scaleSharesEtcdPlays: false,
    strictConditionals: false,
    controlPlaneTag: 'master',
    repointsOwnKubeconfigs: true,
    ciliumCopiesApiAddress: false,
    installsEtcdBeforeDownload: false,
    quotesInitialCluster: false,
    startsEventsMemberEarly: true,
    hardeningNeedsAllHosts: false,
    removalNeedsControllerSudo: false,
    writesEtcHosts: true,
    needsBalancerName: false,
    readsNodeCertificatesFromFirstMember: true,
  },
};

/** Each entry holds only what differs from the tag before it. */
const CHANGES: ReleaseChange[] = [
  { tag: 'v2.25.1', kubeVersion: { default: 'v1.29.10' } },
  {
    tag: 'v2.26.0',
    ansiblePackage: '9.8.0',
    kubeVersion: { default: 'v1.30.4', minimum: 'v1.28.0' },
    behaviour: {
      limitHidesAddresses: true,
      memberLookup: 'ip-word',
      upgradeRefreshesEtcdServers: false,
    },
  },
  {
    tag: 'v2.26.1',
    kubeVersion: { default: 'v1.30.6' },
    behaviour: { limitHidesAddresses: false },
  },
  {
    tag: 'v2.27.0',
    ansiblePackage: '9.13.0',
    kubeVersion: { default: 'v1.31.4', minimum: 'v1.29.0' },
    behaviour: {
      buildsClusterGroup: true,
      assertsFactCache: true,
      throttlesEtcdRestarts: true,
      memberLookup: 'ip-exact',
      memberNotFound: 'fails',
    },
  },
  {
    tag: 'v2.27.1',
    kubeVersion: { default: 'v1.31.9' },
    behaviour: { upgradeRefreshesEtcdServers: true },
  },
  {
    tag: 'v2.28.0',
    kubeVersion: { default: '1.32.5', minimum: '1.30.0', leadingV: 'rejected' },
    behaviour: {
      scaleSharesEtcdPlays: true,
      readsKeyFromInventoryFirst: false,
      evenEtcdAssert: 'validate-inventory',
      removalWithoutNode: 'refused',
      memberLookup: 'node-then-ip',
      ciliumCopiesApiAddress: true,
      quotesInitialCluster: true,
      hardeningNeedsAllHosts: true,
      removalNeedsControllerSudo: true,
    },
  },
  {
    tag: 'v2.28.1',
    kubeVersion: { default: '1.32.8' },
    behaviour: { quotesInitialCluster: false },
  },
  {
    tag: 'v2.29.0',
    ansibleCore: { from: '2.17.3', below: '2.18.0' },
    ansiblePackage: '10.7.0',
    kubeVersion: { default: '1.33.5', minimum: '1.31.0' },
    behaviour: {
      factsPlaybookValidates: true,
      ciliumNeedsEtcd: 'unless-crd',
      hasInternalFacts: true,
      writesEtcHosts: false,
      controlPlaneTag: 'control-plane',
      removalNeedsControllerSudo: false,
    },
  },
  {
    tag: 'v2.29.1',
    kubeVersion: { default: '1.33.7' },
    behaviour: { memberLookup: 'peer-url', hasUnderscorePlaybooks: true },
  },
  {
    tag: 'v2.30.0',
    kubeVersion: { default: '1.34.3', minimum: '1.32.0' },
    behaviour: {
      firstControlPlane: 'first-in-inventory',
      waitsForAllControlPlanes: true,
      ciliumCopiesApiAddress: false,
      hardeningNeedsAllHosts: false,
      needsBalancerName: true,
    },
  },
  {
    tag: 'v2.31.0',
    ansibleCore: { from: '2.18.0', below: '2.19.0' },
    ansiblePackage: '11.13.0',
    kubeVersion: { default: '1.35.4', minimum: '1.33.0' },
    behaviour: {
      memberNotFound: 'skipped',
      repointsOwnKubeconfigs: false,
      installsEtcdBeforeDownload: true,
      needsBalancerName: false,
    },
  },
  {
    // Read from master at 46dbdd39, with the Ansible move of upstream pull request 13282.
    tag: 'v2.32.0',
    provisional: true,
    ansibleCore: { from: '2.19.0', below: '2.20.0' },
    ansiblePackage: '12.3.0',
    kubeVersion: { default: '1.36.4', minimum: '1.34.0' },
    behaviour: { strictConditionals: true, startsEventsMemberEarly: false },
  },
];

function applyChanges(): Release[] {
  const releases = [OLDEST];
  let previous = OLDEST;
  for (const change of CHANGES) {
    previous = {
      ...previous,
      ...change,
      kubeVersion: { ...previous.kubeVersion, ...change.kubeVersion },
      behaviour: { ...previous.behaviour, ...change.behaviour },
    };
    releases.push(previous);
  }
  return releases;
}

/** Oldest first. */
export const RELEASES: readonly Release[] = applyChanges();
