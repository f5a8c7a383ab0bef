import {
  chownSync,
  closeSync,
  existsSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';

function flushFolder(path: string): void {
  const handle = openSync(path, 'r');
  fsyncSync(handle);
  closeSync(handle);
}

/** After a crash the file is whole, old or new. A link stays a link, and the mode is kept. */
export function replaceFile(path: string, content: Uint8Array | string, mode = 0o666): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const old = statSync(target, { throwIfNoEntry: false });
  mkdirSync(dirname(target), { recursive: true });
  // Ansible reads no hidden file.
  const draft = join(dirname(target), `.${basename(target)}.quorate-new`);
  const handle = openSync(draft, 'w', old?.mode ?? mode);
  try {
    if (old) fchmodSync(handle, old.mode);
    writeFileSync(handle, content);
    fsyncSync(handle);
  } finally {
    closeSync(handle);
  }
  if (old && process.getuid?.() === 0) chownSync(draft, old.uid, old.gid);
  renameSync(draft, target);
  flushFolder(dirname(target));
}
