import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

/** These keep no state, so their files can share one loaded copy of the core. */
const PURE = ['lib/core/**/*.test.ts', 'test/proof/**/*.test.ts'];

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    // Time limits only stop a hung test; speed is the benchmarks' business.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // The default leaves a core idle, which on a small machine doubles the time.
    maxWorkers: '100%',
    // Every project compiles the whole core.
    experimental: { fsModuleCache: true },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{lib,components,scripts,test}/**/*.test.{ts,tsx}'],
          exclude: ['**/*.db.test.ts', 'test/install/**', ...PURE],
        },
      },
      { extends: true, test: { name: 'unit-core', include: PURE, isolate: false } },
      {
        extends: true,
        test: {
          name: 'db',
          include: ['{lib,scripts,test}/**/*.db.test.ts'],
          globalSetup: 'test/server/postgres.ts',
          // The server's state is in its database, and each file has one of its own.
          isolate: false,
        },
      },
      {
        extends: true,
        test: {
          name: 'install',
          include: ['test/install/*.test.ts'],
          testTimeout: 1_200_000,
          hookTimeout: 1_200_000,
        },
      },
      { extends: true, test: { name: 'lab', include: ['lab/**/*.test.ts'], testTimeout: 600_000 } },
    ],
  },
});
