// The layer rules. docs/architecture.md gives the reason for each.

/** The folders of electron/. Each imports only those on the lines above it, types included. */
const LAYERS = [
  ['base'],
  ['core'],
  ['models'],
  ['install'],
  ['instance'],
  ['store'],
  ['edits'],
  ['clients'],
  ['proxy'],
  ['accounting'],
  ['analysis'],
  ['control'],
  ['service'],
  ['lab'],
  ['commands', 'shell'],
];

/** Each has a folder in electron/clients/. */
const CLIENTS = '^electron/clients/(claude|codex)/';

const ENTRIES = '^electron/(main|cli)\\.ts$';
const CORE = '^electron/core/';
const PURE_BASE = '^electron/base/user-error\\.ts$';

const within = (folders) => `^electron/(${folders.join('|')})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const layerRules = LAYERS.flatMap((layer, index) =>
  layer.map((folder) =>
    forbid(
      `${folder}-imports-only-layers-above`,
      { path: within([folder]) },
      { path: '^electron/', pathNot: within([folder, ...LAYERS.slice(0, index).flat()]) },
    ),
  ),
);

module.exports = {
  forbidden: [
    ...layerRules,
    forbid('every-folder-is-a-layer', { path: '^electron/', pathNot: [ENTRIES, within(LAYERS.flat())] }, {}),
    forbid(
      'clients-only-through-the-registry',
      { path: '^electron/', pathNot: [CLIENTS, '^electron/clients/registry\\.ts$', within(['lab'])] },
      { path: CLIENTS },
    ),
    forbid('no-client-knows-another', { path: CLIENTS }, { path: CLIENTS, pathNot: '^electron/clients/$1/' }),
    forbid('no-file-cycles', {}, { circular: true }),
    forbid('shared-stands-alone', { path: '^shared/' }, { path: '^(electron|renderer|build|test)/' }),
    forbid('no-node-in-the-browser', { path: '^(shared|renderer)/' }, { dependencyTypes: ['core'] }),
    forbid('renderer-imports-only-shared', { path: '^renderer/' }, { path: '^(electron|build|test)/' }),
    forbid('service-knows-no-renderer', { path: '^electron/' }, { path: '^(renderer|build|test)/' }),
    forbid('base-knows-nothing-of-plateau', { path: '^electron/base/' }, { path: '^(shared/|package\\.json$)' }),
    // Importing it under plain Node starts a download of its binary.
    forbid(
      'electron-only-in-the-shell',
      { pathNot: '^electron/(main\\.ts|shell/)' },
      { path: '(^|/)node_modules/electron/', dependencyTypesNot: ['type-only'] },
    ),
    forbid('cli-has-no-shell', { path: '^electron/cli\\.ts$' }, { path: within(['shell']) }),
    forbid('app-has-no-commands', { path: '^electron/main\\.ts$' }, { path: within(['commands']) }),
    forbid('sqlite-only-in-the-store', { pathNot: '^electron/store/' }, { path: '(^|/)node_modules/better-sqlite3/' }),
    forbid('core-imports-only-pure-base', { path: CORE }, { path: within(['base']), pathNot: PURE_BASE }),
    forbid(
      'core-does-no-io',
      { path: [CORE, PURE_BASE] },
      { dependencyTypes: ['core'], pathNot: '^(node:)?(crypto|path|path/posix|util|buffer)$' },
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
