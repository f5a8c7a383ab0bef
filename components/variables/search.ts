interface Found<Variable> {
  /** The one name to look up, among Kubespray's defaults too. */
  meant: string;
  similar: Variable[];
}

/** Ignores case, though Ansible does not: `HTTP_PROXY` and `http_proxy` are both found. */
export function searchVariables<Variable extends { name: string }>(
  variables: Variable[],
  typed: string,
  extra: string,
): Found<Variable> {
  const lower = typed.toLowerCase();
  const matching = variables.filter(({ name }) => name.toLowerCase().includes(lower));
  const spellings = matching.map(({ name }) => name).filter((name) => name.length === typed.length);
  const isAsTyped = spellings.includes(typed) || extra.includes(typed);
  // Kubespray's own names are in lower case.
  const meant = isAsTyped ? typed : (spellings[0] ?? lower);
  return { meant, similar: matching.filter(({ name }) => name !== meant) };
}
