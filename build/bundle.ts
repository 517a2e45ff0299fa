// Makes dist/: the command and the app's main process with esbuild, and the UI with Vite.
import fs from 'node:fs';
import path from 'node:path';
import type { BuildEnvironmentOptions } from 'vite';
import { COPIED_FOLDERS, WORKERS } from '../electron/install/installation.ts';
import type { Part } from './launcher/built.js';
import { DIST, ROOT } from './launcher/paths.js';
import { SetupError } from './launcher/report.js';
import { licenceNotices } from './licences.ts';

const ENTRIES = {
  cli: 'electron/cli.ts',
  main: 'electron/main.ts',
  ...WORKERS,
  // Tinypool starts its threads and processes from these paths, beside the chunk that holds its own code.
  'entry/worker': './node_modules/tinypool/dist/entry/worker.js',
  'entry/process': './node_modules/tinypool/dist/entry/process.js',
};

const BANNER = [
  // Bundled CommonJS packages still call require for Node's own modules.
  "import { createRequire as bannerCreateRequire } from 'node:module';",
  'const require = bannerCreateRequire(import.meta.url);',
  // Inherited by Claude Code, this would turn every Electron app that a session starts into a bare Node.
  'delete process.env.ELECTRON_RUN_AS_NODE;',
].join('');

export async function buildPart(part: Part): Promise<void> {
  try {
    await (part === 'bundles' ? buildBundles() : buildRenderer());
  } catch (error) {
    throw new SetupError(`The ${part} did not build.\n${error instanceof Error ? error.message : String(error)}`);
  }
}

async function buildBundles(): Promise<void> {
  const esbuild = await import('esbuild');
  const { outputFiles, metafile } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: ENTRIES,
    outdir: DIST,
    // Chunks sit beside the entries, so that electron/base/installation.ts finds the root from any of them.
    chunkNames: '[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node22',
    // The UMD build of jsonc-parser hides its imports from a bundler.
    mainFields: ['module', 'main'],
    external: ['electron', 'better-sqlite3'],
    banner: { js: BANNER },
    metafile: true,
    write: false,
    logLevel: 'silent',
  });

  fs.mkdirSync(path.join(DIST, 'entry'), { recursive: true });
  const outdated = new Set(fs.readdirSync(DIST).filter((name) => name.endsWith('.js')));
  for (const { path: file, contents } of outputFiles) {
    // Renamed into place, because another command may be starting from these files now.
    fs.writeFileSync(`${file}.new`, contents);
    fs.renameSync(`${file}.new`, file);
    outdated.delete(path.relative(DIST, file));
  }
  for (const name of outdated) fs.rmSync(path.join(DIST, name));

  for (const [name, source] of Object.entries(COPIED_FOLDERS)) {
    fs.rmSync(path.join(DIST, name), { recursive: true, force: true });
    fs.cpSync(path.join(ROOT, source), path.join(DIST, name), { recursive: true });
  }
  fs.writeFileSync(path.join(DIST, 'licences.md'), licenceNotices(Object.keys(metafile.inputs)));
}

async function buildRenderer(): Promise<void> {
  await viteBuild('renderer', { license: { fileName: 'licences.md' } });
  // One script and one style sheet, which the experiment's HTML report carries inside itself.
  await viteBuild('report', {
    assetsInlineLimit: () => true,
    cssCodeSplit: false,
    rolldownOptions: {
      input: path.join(ROOT, 'renderer/experiment/standalone.tsx'),
      output: { format: 'iife', entryFileNames: 'report.js', assetFileNames: 'report[extname]' },
    },
  });
}

async function viteBuild(folder: string, options: BuildEnvironmentOptions): Promise<void> {
  const [vite, { default: react }] = await Promise.all([import('vite'), import('@vitejs/plugin-react')]);
  const outDir = path.join(DIST, folder);
  // Vite takes React's build from NODE_ENV, which a test run sets to "test", and leaves the variable set.
  const nodeEnv = process.env.NODE_ENV;
  process.env.NODE_ENV = 'production';
  try {
    await vite.build({
      configFile: false,
      root: path.join(ROOT, 'renderer'),
      base: './',
      plugins: [react()],
      logLevel: 'error',
      build: { outDir, emptyOutDir: true, target: 'es2024', reportCompressedSize: false, ...options },
    });
  } finally {
    if (nodeEnv === undefined) delete process.env.NODE_ENV;
    else process.env.NODE_ENV = nodeEnv;
  }
}
