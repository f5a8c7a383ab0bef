import { accessSync, constants, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { InputError, type Profile } from '@/lib/core/model';
import { onDisk } from '../read-files';
import { askPassword } from './terminal';

/** How Ansible reaches the hosts. Nothing here can change which tasks run, or where. */
export interface Connection {
  flags: string[];
  /** The same, for shell text that calls Ansible itself. */
  settings: Record<string, string>;
  /** Typed passwords, for the scripts that hand them to Ansible. They never reach the disk. */
  passwords: Record<string, string>;
}

export interface ConnectionOptions {
  user?: string;
  privateKey?: string;
  vaultId?: string[];
  vaultPasswordFile?: string;
  becomePasswordFile?: string;
  connectionPasswordFile?: string;
  askPass?: boolean;
  askBecomePass?: boolean;
  askVaultPass?: boolean;
}

const PASSWORDS = [
  { kind: 'connection', ask: 'askPass', flag: '-k, --ask-pass', name: 'SSH password' },
  { kind: 'become', ask: 'askBecomePass', flag: '-K, --ask-become-pass', name: 'become password' },
  { kind: 'vault', ask: 'askVaultPass', flag: '-J, --ask-vault-pass', name: 'Vault password' },
] as const;

export function withConnectionOptions(command: Command): Command {
  command
    .optionsGroup('Passed to Ansible:')
    .option('-u, --user <name>', 'connect as this user')
    .option('--private-key <file>', 'connect with this key');
  for (const { kind, ask, flag, name } of PASSWORDS) {
    command
      .option(flag, `ask once for the ${name}`)
      .addOption(new Option(`--${kind}-password-file <file>`, `holds the ${name}`).conflicts(ask));
  }
  return command.option(
    '--vault-id <label@file>',
    'a Vault identity; may be repeated',
    (id: string, earlier: string[] = []) => [...earlier, id],
  );
}

/** Ansible runs in the Kubespray checkout, so a relative path would lead elsewhere. */
function readablePath(path: string): string {
  onDisk(path, () => accessSync(path, constants.R_OK));
  return resolve(path);
}

function vaultIdentity(id: string): string {
  const [, label = '', source] = /^([^@/]*@)?(.*)$/s.exec(id)!;
  if (source === 'prompt') {
    const cause = `--vault-id ${id} would ask at every step. Use --ask-vault-pass, or a file`;
    throw new InputError({ cause });
  }
  return label + readablePath(source!);
}

function pass(connection: Connection, flag: string, setting: string, value: string): void {
  connection.flags.push(`${flag}=${value}`);
  const earlier = connection.settings[setting];
  connection.settings[setting] = earlier ? `${earlier},${value}` : value;
}

function passPasswordFile(connection: Connection, kind: string, path: string): void {
  pass(connection, `--${kind}-password-file`, `ANSIBLE_${kind.toUpperCase()}_PASSWORD_FILE`, path);
}

/** The plan's commands hold the profile's own options, and a container sees none of this machine's files. */
function refuseClashes(options: ConnectionOptions, { user, privateKey, via }: Profile): void {
  const refuse = (cause: string): never => {
    throw new InputError({ cause });
  };
  if (user && options.user) refuse('the plan’s profile sets the user, so leave out --user');
  if (privateKey && options.privateKey)
    refuse('the plan’s profile sets the key, so leave out --private-key');
  const files = [
    options.privateKey,
    options.vaultId,
    ...PASSWORDS.map(({ kind }) => options[`${kind}PasswordFile`]),
  ];
  if (via === 'container' && files.some(Boolean))
    refuse(
      'the container cannot read a key or password file that is given here. Name it in the profile, or have the password asked',
    );
}

/** A password that the profile has asked for may come as a file instead. */
export function withProfilePrompts(
  options: ConnectionOptions,
  profile?: Profile,
): ConnectionOptions {
  return {
    ...options,
    askVaultPass: options.askVaultPass || (profile?.askVaultPass && !options.vaultPasswordFile),
    askBecomePass: options.askBecomePass || (profile?.askBecomePass && !options.becomePasswordFile),
  };
}

export function connectionOf(options: ConnectionOptions, profile?: Profile): Connection {
  if (profile) refuseClashes(options, profile);
  const connection: Connection = { flags: [], settings: {}, passwords: {} };
  const { user, privateKey, vaultId = [] } = options;
  if (user) pass(connection, '--user', 'ANSIBLE_REMOTE_USER', user);
  if (privateKey)
    pass(connection, '--private-key', 'ANSIBLE_PRIVATE_KEY_FILE', readablePath(privateKey));
  for (const id of vaultId)
    pass(connection, '--vault-id', 'ANSIBLE_VAULT_IDENTITY_LIST', vaultIdentity(id));
  for (const { kind } of PASSWORDS) {
    const path = options[`${kind}PasswordFile`];
    if (path) passPasswordFile(connection, kind, readablePath(path));
  }
  return connection;
}

/** Ansible would ask at each step. It runs a password file that is executable, so this asks once. */
export async function askPasswords(
  connection: Connection,
  options: ConnectionOptions,
  folder: string,
  /** That folder as Ansible sees it. */
  seenAt: string,
): Promise<void> {
  for (const { kind, name } of PASSWORDS.filter(({ ask }) => options[ask])) {
    const variable = `QUORATE_${kind.toUpperCase()}_PASSWORD`;
    connection.passwords[variable] = await askPassword(name);
    const script = `${kind}-password.sh`;
    writeFileSync(join(folder, script), `#!/bin/sh\nprintf '%s\\n' "$${variable}"\n`, {
      mode: 0o700,
    });
    passPasswordFile(connection, kind, join(seenAt, script));
  }
}
