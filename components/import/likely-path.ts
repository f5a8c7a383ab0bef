/** A first guess at what follows -i: the upload's own folders say more than the cluster's name. */
export function likelyPath(clusterName: string, hostsFile: string): string {
  const inRepository = /(?:^|\/)(inventory\/.+)$/.exec(hostsFile)?.[1];
  if (inRepository) return inRepository;
  const [file, ownFolder] = hostsFile.split('/').toReversed();
  const named = clusterName
    .trim()
    .toLowerCase()
    .replace(/[^\w.-]+/g, '-');
  return `inventory/${ownFolder || named || 'mycluster'}/${file}`;
}
