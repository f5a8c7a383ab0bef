import type { Upload } from '@/lib/contract/clusters';

const CLUTTER = /(^|\/)(\.git|\.terraform|\.?venv|node_modules)\//;
const KEYS_OF_THE_CLUSTER = /(^|\/)(credentials|artifacts)\//;
const LIMIT_MEGABYTES = 70;

export function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(';base64,')[1] ?? '');
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}

/** The server refuses these too; leaving their content out keeps it on this machine. */
const staysHere = (path: string): boolean =>
  KEYS_OF_THE_CLUSTER.test(path.replace(/(group|host)_vars\/.*/, ''));

export async function uploadOf(chosen: File[]): Promise<Upload> {
  const entries = chosen
    .map((file) => ({ file, path: file.webkitRelativePath || file.name }))
    .filter(({ path }) => !CLUTTER.test(path));
  const bytes = entries.reduce((sum, { file, path }) => sum + (staysHere(path) ? 0 : file.size), 0);
  if (bytes > LIMIT_MEGABYTES * 1024 * 1024) {
    throw new Error(
      `An upload can hold ${LIMIT_MEGABYTES} MB. Choose the inventory's own folder, or pack it as a zip.`,
    );
  }
  const files = entries.map(async ({ file, path }) => ({
    path,
    base64: staysHere(path) ? '' : await base64Of(file),
  }));
  return { files: await Promise.all(files) };
}
