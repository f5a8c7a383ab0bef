// The steps that put node.sh on a worker, and call it there.
import { AT_THE_NODE, listed, type NodeVerb } from '../../model';
import { allOf, sh, type Shell } from '../../shell';
import { nothingToUndo } from '../shared/backout';
import type { Drafting } from '../shared/drafting';

const { bundle, script, siteKey } = AT_THE_NODE;

/** The signature is checked before anything from the bundle runs. */
export function nodeScript(verb: NodeVerb, host: string, like?: string): Shell {
  return allOf([
    sh`cd ${bundle}`,
    sh`openssl pkeyutl -verify -pubin -inkey ${siteKey} -rawin -in SHA256SUMS -sigfile SHA256SUMS.sig`,
    sh`sha256sum -c --quiet SHA256SUMS`,
    sh`sh ${[script, verb, host, ...(like ? ['--like', like] : [])]}`,
  ]);
}

export function bringBundle(draft: Drafting, hosts: readonly string[], more = ''): void {
  draft.manual({
    task: 'bring-bundle',
    about: hosts[0],
    title: `Put this plan’s bundle on ${listed(hosts)}`,
    why: `Copy the unpacked bundle from the stick to \`${bundle}\`, or pull it in that folder with \`curl -f MIRROR/bundle.tar.gz | tar -xz --strip-components=1\`. Bring your site’s key to \`${siteKey}\` by a route of its own.${more}`,
    expected: `\`${bundle}/${script}\` and \`${siteKey}\` are there.`,
    onFailure: 'The mirror has the bundle only if quorate mirror serve was given --bundle.',
    backout: nothingToUndo(),
    estimatedMinutes: 3 * hosts.length,
  });
}

export const journalNote = (host: string): string =>
  `Give the run its output, or the journal \`${AT_THE_NODE.journalOf(host)}\`.`;
