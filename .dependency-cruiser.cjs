// Imports run one way: app -> lib/server -> lib/core, and lib/cli -> lib/core.
const TEST = '\\.test\\.tsx?$';
/** A wing of the core imports only those before it. */
const WINGS = [
  'shell',
  'model',
  'inventory',
  'evidence',
  'operations',
  'simulate',
  'rules',
  'plan',
  'render',
  'carry',
];
const INSIDE_A_WING = '^lib/core/[^/]+/(?!index\\.ts$)';

const forbid = (name, from, to) => ({
  name,
  severity: 'error',
  from: { ...from, pathNot: [TEST, ...(from.pathNot ?? [])] },
  to,
});

module.exports = {
  forbidden: [
    forbid(
      'core-stands-alone',
      { path: '^lib/core/' },
      { path: '^(app|components|lib)/', pathNot: '^lib/core/' },
    ),
    forbid(
      'core-has-no-node-modules',
      // Hashing is pure, and Node's is several times faster than one in JavaScript.
      { path: '^lib/core/', pathNot: ['^lib/core/inventory/files/sha256\\.ts$'] },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'core-has-no-framework',
      { path: '^lib/core/' },
      { path: 'node_modules/(@types/)?(next|react|react-dom|better-auth)/' },
    ),
    forbid('no-cycle', { pathNot: ['^lib/server/db/generated/'] }, { circular: true }),
    ...WINGS.map((wing, index) =>
      forbid(
        `${wing}-follows-the-arrows`,
        { path: `^lib/core/${wing}/` },
        { path: '^lib/core/', pathNot: `^lib/core/(${WINGS.slice(0, index + 1).join('|')})/` },
      ),
    ),
    forbid(
      'wings-meet-at-their-index',
      { path: '^lib/core/([^/]+)/' },
      { path: INSIDE_A_WING, pathNot: '^lib/core/$1/' },
    ),
    forbid(
      'no-deep-import',
      { path: '^(app|components|lib)/', pathNot: ['^lib/core/'] },
      { path: INSIDE_A_WING },
    ),
    // The planner gets no credit for what it meant.
    forbid(
      'judges-know-no-planner',
      { path: '^lib/core/(simulate|rules)/' },
      { path: '^lib/core/operations/' },
    ),
    forbid(
      'cli-uses-only-core',
      { path: '^lib/cli/' },
      { path: '^(app|components|lib/(server|client))/' },
    ),
    forbid(
      'server-knows-no-pages',
      { path: '^lib/server/' },
      { path: '^(app|components|lib/(cli|client))/' },
    ),
    forbid('app-has-no-cli', { path: '^app/' }, { path: '^lib/cli/' }),
    forbid(
      'browser-code-has-no-server',
      { path: '^(components|lib/(client|contract))/' },
      { path: '^(app|lib/(server|cli))/' },
    ),
    forbid(
      'pages-compute-no-verdict',
      { path: '^(app|components|lib/(client|contract))/' },
      { path: '^lib/core/', pathNot: '^lib/core/model/', dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'only-server-sees-prisma',
      { path: '^(app|components|lib)/', pathNot: ['^lib/server/'] },
      { path: '^lib/server/db/|node_modules/(@prisma|prisma|pg|@types/pg)/' },
    ),
    forbid(
      'product-has-no-test-code',
      { path: '^(app|components|lib)/' },
      { path: '^(test|e2e|lab)/' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules|^lib/server/db/generated/' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
