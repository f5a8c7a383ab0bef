import { AT_THE_NODE, hasNoSsh, listed, type Manifest, type Plan } from '../../model';

export const SECRETS_NOTE: Record<Manifest['secrets'], string> = {
  none: 'The bundle holds none of the inventory’s secrets.',
  withheld:
    'The plan writes a new secret into the inventory. The bundle leaves it out, so a person must make that edit; its checksum is still checked.',
  included:
    'THE BUNDLE HOLDS A SECRET that the plan writes into the inventory, in edits.json and run.sh. Guard it as you do the inventory.',
};

export function approvalLine({ approval }: Manifest): string {
  if (!approval) return 'An UNAPPROVED DRAFT: nobody has reviewed it.';
  const { change, revision, cluster, approvers } = approval;
  const names = listed(approvers.map(({ name }) => name));
  return `${change}, revision ${revision}, on ${cluster}, approved by ${names}.`;
}

const SIGNATURE_CHECK = `    openssl pkeyutl -verify -pubin -inkey SITE_KEY -rawin -in SHA256SUMS -sigfile SHA256SUMS.sig
    sha256sum -c SHA256SUMS

SITE_KEY is the dashboard's public key, as your site received it beforehand. A key or a program
that came inside the bundle proves nothing: whoever altered the bundle could alter those too.`;

function profileNote(plan: Plan, { approval }: Manifest): string {
  if (!plan.profile) return '';
  const folder = "DIR is the folder in which the plan's commands are run.";
  if (!hasNoSsh(plan)) return `${folder} They bring the user, key and Vault options.\n`;
  const draft = approval ? '' : ' A draft has no signature, so leave out their openssl line.';
  return `${folder} There is no SSH: you type each host's step at its console,
and quorate.mjs judges what you bring back. Workers run ${AT_THE_NODE.script}.${draft}\n`;
}

export function readmeOf(plan: Plan, manifest: Manifest): string {
  const gate = manifest.approval ? '--public-key SITE_KEY' : '--allow-unapproved';
  const options = `--kubespray-dir DIR --inventory HOSTS_FILE ${gate}`;
  const ending = manifest.approval
    ? '\n4. Take the journal, whose path is printed, back to the run page in the dashboard.\n'
    : '';
  return `${plan.title}
${approvalLine(manifest)}
Plan ${plan.digest}
For Kubespray ${plan.kubespray.tag}

${SECRETS_NOTE[manifest.secrets]}

1. Check it, from this folder:

${manifest.approval ? SIGNATURE_CHECK : '    sha256sum -c SHA256SUMS'}

2. Read runbook.html or runbook.md, and print sheet.html. The inventory's edits are in diffs/.

3. On the ${hasNoSsh(plan) ? 'machine with the inventory' : 'Ansible controller'}, with Node 20 or later or without it:

    node quorate.mjs run . ${options}
    sh run.sh ${options}

${profileNote(plan, manifest)}Add --dry-run first, and --help for the other options. After a stop, the same command resumes.
Finish with the program that you began with.
${ending}`;
}
