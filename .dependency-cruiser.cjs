// Imports run one way: app -> lib/server -> lib/core, and lib/cli -> lib/core.
const TEST = '\\.test\\.tsx?$';
const APART = '^lib/core/(planner|simulator|rules)/';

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
      { path: '^lib/core/', pathNot: ['^lib/core/planfile/digest\\.ts$'] },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'core-has-no-framework',
      { path: '^lib/core/' },
      { path: 'node_modules/(@types/)?(next|react|react-dom|better-auth)/' },
    ),
    forbid(
      'planner-simulator-rules-apart',
      { path: APART },
      { path: APART, pathNot: '^lib/core/$1/' },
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
