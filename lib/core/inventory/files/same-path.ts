const tidied = (path: string): string =>
  path
    .split('/')
    .filter((part, index) => part !== '.' && (part !== '' || index === 0))
    .join('/');

const folderOf = (path: string): string => path.replace(/\/?[^/]*$/, '');
const withoutExtension = (path: string): string => path.replace(/\.(ini|ya?ml|json)$/, '');

/** Only a path that counts from the checkout, or from the root, can be compared with another. */
function startOf(path: string): 'root' | 'checkout' | undefined {
  if (/^~|\0|(^|\/)\.\.(\/|$)/.test(path)) return undefined;
  return path.startsWith('/') ? 'root' : 'checkout';
}

/** How what follows `-i` stands to the planned hosts file. Its folder holds that file, and more. */
export function compareInventoryPaths(
  given: string,
  planned: string,
): 'same' | 'its-folder' | 'other' | 'cannot-tell' {
  const [one, other] = [tidied(given), tidied(planned)];
  if (one === other) return 'same';
  if (given.includes(',')) return 'other';
  if (one === folderOf(other)) return 'its-folder';
  const isComparable = startOf(one) !== undefined && startOf(one) === startOf(other);
  const mayBeLonger = one.endsWith(`/${other}`) || other.endsWith(`/${one}`);
  // A step may have rewritten the hosts file in another format.
  const isTwin = withoutExtension(one) === withoutExtension(other);
  return isComparable && !mayBeLonger && !isTwin ? 'other' : 'cannot-tell';
}
