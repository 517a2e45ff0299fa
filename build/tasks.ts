// What each npm script does. By now task.js has seen to Node, but there may be no packages, so import none here.
import fs from 'node:fs';
import path from 'node:path';
import { ensureBuilt } from './launcher/built.js';
import { ensurePackages } from './launcher/packages.js';
import { ROOT } from './launcher/paths.js';
import { SetupError, say } from './launcher/report.js';
import { aptInstall, findOnPath, run, runTool } from './programs.ts';

type Task = (args: string[]) => Promise<number>;

const LONG_FUZZ_FACTOR = '50';

/** These only build the product, and the build installs what it needs. Every other task gets all the packages. */
const BUILD_ONLY = ['start', 'build', 'pack'];

const TASKS: Record<string, Task> = {
  start: async (args) => {
    await ensureBuilt();
    return (await import('./start.ts')).start(args);
  },
  build: async () => {
    await ensureBuilt();
    return 0;
  },
  test: async (args) => {
    await ensureTestPrograms();
    return runTool('vitest', ['run', ...args]);
  },
  fuzz: (args) =>
    runTool('vitest', ['run', '--testTimeout=0', ...(args.length > 0 ? args : ['.fuzz.test.'])], {
      FUZZ_FACTOR: process.env.FUZZ_FACTOR ?? LONG_FUZZ_FACTOR,
    }),
  // All run even if one fails, so that one pass shows everything there is to mend.
  lint: async () =>
    Math.max(
      await runTool('oxlint', ['--type-aware']),
      await runTool('depcruise', ['electron', 'renderer', 'shared']),
      await runScript('build/lint/check-layout.ts', []),
      await runTool('biome', ['format']),
    ),
  typecheck: (args) => runTool('tsc', args),
  format: (args) => runTool('biome', ['format', '--write', ...args]),
  bench: (args) => runBenchmark('savings', args),
  'bench:one': ([name = '', ...args]) => runBenchmark(name, args),
  train: (args) => runScript('electron/lab/training/train.ts', args),
  screenshots: async (args) => {
    await ensureChromium();
    return runOnProduct('test/ui/screenshots.ts', args);
  },
  icons: async (args) => {
    await ensureChromium();
    return runScript('build/draw-icons.ts', args);
  },
  pack: async (args) => {
    await ensureBuilt();
    return run('npm', ['pack', '--loglevel=warn', ...args]);
  },
  package: async () => (await import('./package-app.ts')).packageApp(),
  'check:install': (args) => runOnProduct('test/app/check-install.ts', args),
};

export async function runTask(name: string, args: string[]): Promise<number> {
  const task = Object.hasOwn(TASKS, name) ? TASKS[name] : undefined;
  if (!task) throw new SetupError(`There is no task "${name}". The tasks are: ${Object.keys(TASKS).join(', ')}.`);
  if (!BUILD_ONLY.includes(name)) await ensurePackages();
  return task(args);
}

function runScript(file: string, args: string[]): Promise<number> {
  return run(process.execPath, [file, ...args]);
}

async function runOnProduct(file: string, args: string[]): Promise<number> {
  await ensureBuilt();
  return runScript(file, args);
}

function runBenchmark(name: string, args: string[]): Promise<number> {
  const names = benchmarkNames();
  if (!names.includes(name)) throw new SetupError(`Name a benchmark: ${names.join(', ')}.`);
  return runOnProduct(`test/bench/${name}.ts`, args);
}

/** A file that exports something is a part of a benchmark, and runs nothing itself. */
function benchmarkNames(): string[] {
  const folder = path.join(ROOT, 'test', 'bench');
  const names = fs.readdirSync(folder).flatMap((file) => /^([^.]+)\.ts$/.exec(file)?.[1] ?? []);
  return names.filter((name) => !/^export /m.test(fs.readFileSync(path.join(folder, `${name}.ts`), 'utf8')));
}

async function ensureChromium(): Promise<void> {
  await (await import('./chromium.ts')).ensureChromium();
}

/** The interactive client is driven under tmux. The experiment's tests need a sandbox, and macOS has its own. */
async function ensureTestPrograms(): Promise<void> {
  const packages = { tmux: 'tmux', ...(process.platform === 'linux' && { bwrap: 'bubblewrap' }) };
  for (const [program, name] of Object.entries(packages)) {
    if (findOnPath(program)) continue;
    say(`Installing ${name}.`);
    if (!(await aptInstall(name))) say(`Install ${name} with your package manager: some tests need it.`);
  }
}
