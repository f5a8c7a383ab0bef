// Only the settings that matter here are kept of an ansible.cfg, since it may hold tokens.
import type { AnsibleConfig } from '../../model';
import { joinPath } from './paths';

/** Stands for the cluster's own hosts file among the inventories that are listed. */
const OWN_SOURCE = '<hosts file>';
const DAY_SECONDS = 86_400;
const MEMORY = /^(ansible\.builtin\.)?memory$/;

/** Each changes which variables Ansible loads, unless it has this value. */
const USUAL: Record<string, RegExp> = {
  precedence:
    /^all_inventory,groups_inventory,all_plugins_inventory,all_plugins_play,groups_plugins_inventory,groups_plugins_play$/,
  vars_plugins_enabled: /^(ansible\.builtin\.)?host_group_vars$/,
  yaml_valid_extensions: /^\.yml,\.yaml,\.json$/,
};
const KEPT = ['hash_behaviour', 'fact_caching', 'fact_caching_timeout', ...Object.keys(USUAL)];

/** The `[defaults]` section, as Python's configparser reads it for Ansible. */
function defaultsIn(text: string): Map<string, string> {
  const settings = new Map<string, string>();
  let section = '';
  let open: { name: string; indent: number } | undefined;
  for (const line of text.split(/\r\n|\n|\r/)) {
    const content = line.replace(/(^|\s);.*/, '').trim();
    if (content === '' || content.startsWith('#')) continue;
    const indent = line.search(/\S/);
    const isWanted = section === 'defaults';
    if (open && indent > open.indent) {
      if (isWanted) settings.set(open.name, `${settings.get(open.name)} ${content}`);
      continue;
    }
    const heading = /^\[(.+)\]/.exec(content)?.[1];
    const divider = content.search(/[=:]/);
    open = undefined;
    if (heading !== undefined) section = heading;
    else if (divider > 0) {
      open = { name: content.slice(0, divider).trim().toLowerCase(), indent };
      if (isWanted) settings.set(open.name, content.slice(divider + 1).trim());
    }
  }
  return new Map(
    [...settings].map(([name, value]) => [name, value.replace(/^(["'])(.*)\1$/, '$2')]),
  );
}

const itemsOf = (list = ''): string[] => list.split(',').flatMap((item) => item.trim() || []);

/** `hostsPath` counts from the folder of the ansible.cfg. */
export function keptSettings(text: string, hostsPath: string): string {
  const settings = defaultsIn(text);
  const lines = KEPT.flatMap((name) =>
    settings.has(name) ? `${name} = ${settings.get(name)}` : [],
  );
  const own = [hostsPath, joinPath(hostsPath, '..'), OWN_SOURCE];
  const sources = itemsOf(settings.get('inventory')).map((source) =>
    own.includes(joinPath('', source)) ? OWN_SOURCE : source,
  );
  // A list that lacks this cluster is one that its team overrides with -i.
  if (sources.includes(OWN_SOURCE) && sources.length > 1)
    lines.push(`inventory = ${[...new Set(sources)].join(',')}`);
  return `${['[defaults]', ...lines].join('\n')}\n`;
}

function factsIn(settings: Map<string, string>): AnsibleConfig['facts'] {
  const plugin = settings.get('fact_caching');
  if (!plugin) return 'unset';
  const seconds = Number(settings.get('fact_caching_timeout') ?? DAY_SECONDS);
  const lasts = seconds === 0 || seconds >= DAY_SECONDS;
  return lasts && !MEMORY.test(plugin) ? 'kept' : 'lost';
}

export function readAnsibleConfig(kept: string): AnsibleConfig {
  const settings = defaultsIn(kept);
  const sources = itemsOf(settings.get('inventory'));
  const own = sources.indexOf(OWN_SOURCE);
  return {
    mergesHashes: settings.get('hash_behaviour') === 'merge',
    facts: factsIn(settings),
    sources: { before: sources.slice(0, Math.max(own, 0)), after: sources.slice(own + 1) },
    unfollowed: Object.keys(USUAL).filter(
      (name) => settings.has(name) && !USUAL[name]!.test(itemsOf(settings.get(name)).join()),
    ),
  };
}

export function otherSources(config: AnsibleConfig | undefined): string[] {
  return config ? [...config.sources.before, ...config.sources.after] : [];
}

const BLIND_SPOT = ' in ansible.cfg';

/** What may set any variable, unseen. Each is treated as a file that is encrypted whole. */
export function blindSpots(config: AnsibleConfig | undefined): string[] {
  const sources = otherSources(config).map((source) => `the inventory ${source}`);
  return [...sources, ...(config?.unfollowed ?? [])].map((what) => what + BLIND_SPOT);
}

export const isBlindSpot = (name: string): boolean => name.endsWith(BLIND_SPOT);

/** Why a value is unknown, given the encrypted files and blind spots that stand above it. */
export function mayBeSetBy(places: readonly string[]): string {
  const files = places.filter((place) => !isBlindSpot(place));
  const vault = files.length > 0 ? [`${files.join(' or ')}, encrypted with Ansible Vault`] : [];
  return `it may be set by ${[...places.filter(isBlindSpot), ...vault].join(' or ')}`;
}
