// Each new host of an air-gapped cluster asks its mirrors for all that it will download.
import {
  append,
  ARCHITECTURE,
  MACHINE,
  MANIFEST_TYPES,
  probesOf,
  type HostProbes,
  type ServerProbe,
} from '../../inventory';
import { agree, listed } from '../../model';
import { allOf, quote, sh, Shell } from '../../shell';
import { CONTROLLER, type Drafting } from '../shared/drafting';
import { onEachHost } from '../shared/tools';

/** What only the host can tell, by the word that stands for it in a path. */
const OF_THE_HOST = new Map([
  [
    ARCHITECTURE,
    {
      name: 'arch',
      command: sh`uname -m | sed ${'s/x86_64/amd64/; s/aarch64/arm64/; s/armv7l/arm/'}`,
    },
  ],
  [MACHINE, { name: 'machine', command: sh`uname -m` }],
]);

const STAND_IN = new RegExp([...OF_THE_HOST.keys()].join('|'), 'g');

/** The paths as formats for printf, by the arguments that they take. */
function formatsOf(paths: readonly string[]): Map<string, string[]> {
  const formats = new Map<string, string[]>();
  for (const path of paths) {
    const words = path.match(STAND_IN) ?? [];
    const args = words.map((word) => ` "$${OF_THE_HOST.get(word)!.name}"`).join('');
    append(formats, args, args ? path.replaceAll('%', '%%').replace(STAND_IN, '%s') : path);
  }
  return formats;
}

/** Many registries want a token even where anyone may pull. One that wants none leaves it empty. */
function askForToken(curl: Shell, { repositories }: ServerProbe): Shell[] {
  const scopes = repositories.map((name) => `&scope=repository:${name}:pull`).join('');
  const bare = sh`tr -dc '#-~'`;
  return [
    sh`realm=$(${curl} -I --url "$server/v2/" | grep -i 'bearer realm' | ${bare} | sed 's/.*realm=//; s/,/?/')`,
    sh`token=$(test -z "$realm" || ${curl} --url "$realm"${scopes} | ${bare} | grep -oE '[{,](access_)?token:[^,}]+' | head -1 | sed 's/[^:]*:/Bearer /')`,
  ];
}

function askServer(probe: ServerProbe): Shell[] {
  const { origin, paths, repositories, needsLogin, skipsVerification, fallsBackToHttp } = probe;
  const curl = sh`curl ${skipsVerification ? '-sSLk' : '-sSL'} -m 10`;
  const isRegistry = repositories.length > 0;
  const accept = `Accept: ${MANIFEST_TYPES.join(',')}`;
  const headers = isRegistry ? sh` -H "Authorization: $token" -H ${accept}` : sh``;
  const head = sh`${curl} -I -o /dev/null -w '%{http_code}'${headers} --url "$url"`;
  const loops = [...formatsOf(paths)].flatMap(([args, items]) => [
    new Shell(`for item in${items.map((item) => ` \\\n    ${quote(item)}`).join('')}; do`),
    args ? sh`  url=$server$(printf "$item"${new Shell(args)})` : sh`  url=$server$item`,
    sh`  ${head} | grep -qE ${needsLogin ? '200|401|403' : '200'} || missing="$missing $url"`,
    sh`done`,
  ]);
  const plainly = origin.replace('https:', 'http:');
  return [
    sh`server=${origin}`,
    ...(fallsBackToHttp ? [sh`${curl} -o /dev/null --url "$server/v2/" || server=${plainly}`] : []),
    ...(isRegistry ? askForToken(curl, probe) : []),
    ...loops,
  ];
}

/** It needs a POSIX shell and curl. It asks for everything, so one run names all that is missing. */
export function mirrorScript(probes: readonly ServerProbe[]): Shell {
  const isUsed = (word: string): boolean =>
    probes.some(({ paths }) => paths.some((path) => path.includes(word)));
  const lines = [
    sh`missing=`,
    ...[...OF_THE_HOST]
      .filter(([word]) => isUsed(word))
      .map(([, { name, command }]) => sh`${name}=$(${command})`),
    ...probes.flatMap(askServer),
    sh`test -z "$missing" || echo "Missing:$missing"`,
    sh`test -z "$missing"`,
  ];
  return new Shell(lines.map(({ text }) => text).join('\n  '));
}

function whyAsked({ probes, unasked }: HostProbes): string {
  const count = probes.flatMap(({ paths }) => paths).length;
  const servers = new Set(probes.map(({ origin }) => origin.replace(/^\w+:\/\//, '')));
  const locked = probes.filter(({ needsLogin }) => needsLogin).map(({ origin }) => origin);
  return [
    `Asks ${listed([...servers])} for each file and image that the join downloads from there, ${count} in all.`,
    'Packages, checksums and layers are not asked for; quorate mirror check compares the last two.',
    ...(locked.length > 0
      ? [
          `No command may hold the login for ${listed(locked)}, so a refusal passes there, and proves only that the server answers.`,
        ]
      : []),
    ...(unasked.length > 0
      ? [`Not asked for, as only a run could work them out: ${unasked.join(', ')}.`]
      : []),
  ].join(' ');
}

export function checkMirrors(draft: Drafting, newHosts: readonly string[]): void {
  const { cluster } = draft;
  const line = 'every mirror answers';
  for (const kind of probesOf(cluster, newHosts)) {
    const { hosts, probes } = kind;
    draft.check(
      {
        task: 'mirrors',
        about: hosts[0],
        title: `Check that ${listed(hosts)} can get ${agree(hosts, 'its', 'their')} downloads from the mirrors`,
        where: CONTROLLER,
        why: whyAsked(kind),
        expected: `No host fails, and the last line is "${line}".`,
        onFailure:
          'A host names what it could not get after "Missing:". Add that to the mirror. If it is everything, fix DNS, the route or the certificate, or install curl.',
      },
      allOf([
        onEachHost(cluster, draft.inventoryPath, hosts, mirrorScript(probes)),
        sh`echo ${line}`,
      ]),
      { type: 'last-line', line },
    );
  }
}
