/** Where to go after signing in: a path of this site, whatever `next` says. */
export function localPath(next = '/'): string {
  const base = 'http://quorate.invalid';
  if (!URL.canParse(next, base)) return '/';
  const { pathname, search } = new URL(next, base);
  return pathname.replace(/^\/+/, '/').replace(/^(?!\/).*/, '/') + search;
}
