import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { StartupError } from '../errors';
import { defaultDataFolder } from './data-folder';

export interface ServeOptions {
  port: number;
  host: string;
  dataDir: string;
  demo: boolean;
  dev: boolean;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i.test(host);
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) {
    throw new InvalidArgumentError('A port is a number from 0 to 65535.');
  }
  return Number(text);
}

export function dataDirOption(): Option {
  return new Option('--data-dir <dir>', "folder for the private database and the server's secret")
    .env('QUORATE_DATA_DIR')
    .default(defaultDataFolder());
}

export function parseOptions(argv: string[]): ServeOptions {
  const options = new Command('quorate serve')
    .description('Run the dashboard.')
    .addOption(
      new Option('--port <n>', 'port to listen on').env('PORT').default(3000).argParser(parsePort),
    )
    .addOption(
      new Option('--host <h>', 'address to listen on').env('QUORATE_HOST').default('127.0.0.1'),
    )
    .addOption(dataDirOption())
    .option('--demo', 'serve made-up clusters from a separate database, on loopback only', false)
    .addOption(new Option('--dev', 'compile pages as they change').default(false).hideHelp())
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
    .parse(argv, { from: 'user' })
    .opts<ServeOptions>();

  if (options.demo && !isLoopback(options.host)) {
    throw new StartupError(
      'The demo lets anyone sign in with one click, so it listens on loopback only. Leave out --host.',
    );
  }
  const dataDir = resolve(options.dataDir);
  return { ...options, dataDir: options.demo ? join(dataDir, 'demo') : dataDir };
}
