/** The folder under `.quorate/` that holds a run's journal and backups. */
export function runNameOf(digest: string, changeId: string | undefined): string {
  const change = changeId?.replace(/\W/g, '').slice(0, 8) ?? 'draft';
  return `${change}-${digest.slice('sha256:'.length).slice(0, 12)}`;
}
