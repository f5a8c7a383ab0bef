// Next loads unbundled packages through links named `<package>-<hash>`, and `npm pack` drops links.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

function linkedNames(folder) {
  return readdirSync(folder).flatMap((name) =>
    name.startsWith('@') ? readdirSync(join(folder, name)).map((one) => `${name}/${one}`) : name,
  );
}

/** Makes the built server ask for each package by its own name. */
export function unlinkExternals(buildFolder) {
  const links = join(buildFolder, 'node_modules');
  if (!existsSync(links)) return;
  const names = linkedNames(links);
  for (const path of filesIn(join(buildFolder, 'server')).filter((one) => one.endsWith('.js'))) {
    const code = readFileSync(path, 'utf8');
    const renamed = names.reduce(
      (text, name) => text.replaceAll(name, name.replace(/-[\da-f]+$/, '')),
      code,
    );
    if (renamed !== code) writeFileSync(path, renamed);
  }
  rmSync(links, { recursive: true });
}
