// Prisma's schema engine in its WebAssembly build, which needs no download.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { PrismaPg } from '@prisma/adapter-pg';
import {
  ColumnTypeEnum,
  bindMigrationAwareSqlAdapterFactory,
  type ColumnType,
  type SqlDriverAdapter,
  type SqlQuery,
} from '@prisma/driver-adapter-utils';
import type { SchemaEngine } from '@prisma/schema-engine-wasm';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import pg from 'pg';

interface Bindings {
  SchemaEngine: typeof SchemaEngine;
  __wbg_set_wasm(exports: WebAssembly.Exports): void;
}

function loadEngine(): typeof SchemaEngine {
  const path = createRequire(import.meta.url)
    .resolve('@prisma/schema-engine-wasm/schema_engine_bg')
    .replace(/\.js$/, '.wasm');
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(path)), {
    './schema_engine_bg.js': bindings as unknown as WebAssembly.ModuleImports,
  });
  const glue = bindings as unknown as Bindings;
  glue.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as (() => void) | undefined)?.();
  return glue.SchemaEngine;
}

const Engine = loadEngine();

/** The catalogue's own types ("char", name, name[]), for which the adapter has no mapping. */
const CATALOGUE_TYPES = new Map<number, ColumnType>([
  [18, ColumnTypeEnum.Character],
  [19, ColumnTypeEnum.Text],
  [1003, ColumnTypeEnum.TextArray],
]);
const TEXT = 25;
const TEXT_ARRAY = 1009;

type RawResult = pg.QueryArrayResult;

/** Has the adapter read the catalogue's types as text, then reports what they are. */
function withCatalogueTypes(adapter: SqlDriverAdapter): SqlDriverAdapter {
  const internals = adapter as unknown as { performIO(query: SqlQuery): Promise<RawResult> };
  const parseArray = pg.types.getTypeParser(TEXT_ARRAY as never) as (text: string) => string[];

  const queryRaw: SqlDriverAdapter['queryRaw'] = async (query) => {
    const result = await internals.performIO(query);
    const special = result.fields.map((field) => CATALOGUE_TYPES.get(field.dataTypeID));
    const asText = {
      fields: result.fields.map((field, i) =>
        special[i] === undefined ? field : { ...field, dataTypeID: TEXT },
      ),
      rows: result.rows.map((row) =>
        row.map((cell, i) =>
          special[i] === ColumnTypeEnum.TextArray && typeof cell === 'string'
            ? parseArray(cell)
            : cell,
        ),
      ),
    };
    const replay = Object.create(adapter, { performIO: { value: async () => asText } });
    const mapped = await (replay as SqlDriverAdapter).queryRaw(query);
    return { ...mapped, columnTypes: mapped.columnTypes.map((type, i) => special[i] ?? type) };
  };
  return Object.create(adapter, { queryRaw: { value: queryRaw } });
}

/** The SQL that would bring the database at `url` to `schema`; empty where they agree. */
export async function schemaDiff(url: string, schema: string): Promise<string> {
  const pool = new pg.Pool({ connectionString: url });
  const factory = bindMigrationAwareSqlAdapterFactory({
    provider: 'postgres',
    adapterName: '@prisma/adapter-pg',
    connect: async () => withCatalogueTypes(await new PrismaPg(pool).connect()),
    connectToShadowDb: () => Promise.reject(new Error('No shadow database is used.')),
  });
  try {
    const files = [{ path: 'schema.prisma', content: schema }];
    const engine = await Engine.new({ datamodels: [['schema.prisma', schema]] }, () => {}, factory);
    const { exitCode, stdout } = await engine.diff({
      from: { tag: 'schemaDatasource', files, configDir: '.' },
      to: { tag: 'schemaDatamodel', files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    });
    if (exitCode === 0) return '';
    if (!stdout) throw new Error(`The schema engine exited ${exitCode} and gave no SQL.`);
    return stdout;
  } finally {
    await pool.end();
  }
}
