// Writes the Prisma client into lib/server/db/generated, with no download.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const PRISMA = 'node_modules/prisma/build/index.js';

// An install without devDependencies has nothing to generate with, and builds nothing.
if (existsSync(PRISMA)) {
  const result = spawnSync(
    process.execPath,
    [PRISMA, 'generate', '--schema=prisma', '--no-hints'],
    {
      stdio: ['ignore', 'ignore', 'inherit'],
      env: {
        ...process.env,
        // Prisma fetches a schema engine unless this names an executable. `generate` never runs it.
        PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
        CHECKPOINT_DISABLE: '1',
      },
    },
  );
  process.exitCode = result.status ?? 1;
}
