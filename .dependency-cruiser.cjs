// The layer rules. docs/architecture.md gives the reason for each.
const PURE = '^electron/core/';

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('shared-stands-alone', { path: '^shared/' }, { path: '^(electron|renderer|build|test)/' }),
    forbid('no-node-in-the-browser', { path: '^(shared|renderer)/' }, { dependencyTypes: ['core'] }),
    forbid('renderer-imports-only-shared', { path: '^renderer/' }, { path: '^(electron|build|test)/' }),
    forbid('service-knows-no-renderer', { path: '^electron/' }, { path: '^(renderer|build|test)/' }),
    // Importing it under plain Node starts a download of its binary.
    forbid(
      'electron-only-in-the-shell',
      { pathNot: '^electron/(main\\.ts|shell/)' },
      { path: '^node_modules/electron/', dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'shell-only-from-main',
      { path: '^electron/', pathNot: '^electron/(main\\.ts|shell/)' },
      { path: '^electron/shell/' },
    ),
    forbid(
      'commands-only-from-cli',
      { path: '^electron/', pathNot: '^electron/(cli\\.ts|commands/)' },
      { path: '^electron/commands/' },
    ),
    forbid('sqlite-only-in-the-store', { pathNot: '^electron/store/' }, { path: '^node_modules/better-sqlite3/' }),
    forbid('pure-layers-import-pure-layers', { path: PURE }, { path: '^electron/', pathNot: PURE }),
    forbid(
      'pure-layers-do-no-io',
      { path: PURE },
      { dependencyTypes: ['core'], pathNot: '^(node:)?(crypto|path|util|buffer)$' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.tsx?$' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
