// How long a new user waits for `analyze` in a fresh clone, and how much is installed:
// npm run bench:one -- first-minute FOLDER [NODE_MAJOR]. It clones the last commit, and reads twenty of FOLDER's sessions.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { downloadNode } from '../../build/launcher/node.js';
import { ROOT } from '../../build/launcher/paths.js';
import { findOnPath } from '../../build/programs.ts';
import { throwawayFolder } from '../support/folders.ts';
import { cleanUp } from '../support/service.ts';

const SESSIONS = 20;

const [source, major = '20'] = process.argv.slice(2);
if (!source) throw new Error('Name a folder of transcripts.');

// Spread evenly over the sizes, so that they are neither the smallest nor the largest.
const bySize = fs
  .globSync(path.resolve(source, '**/*.jsonl{,.gz}'))
  .filter((file) => !file.includes('/subagents/'))
  .sort((a, b) => fs.statSync(a).size - fs.statSync(b).size);
const transcripts = Array.from(
  { length: SESSIONS },
  (_, n) => bySize[Math.floor(((n + 0.5) * bySize.length) / SESSIONS)]!,
);

const bin = path.dirname(await downloadNode(throwawayFolder(), Number(major)));
fs.symlinkSync(fs.realpathSync(findOnPath('npm')!), path.join(bin, 'npm'));
// Of the real environment, only what leads npm to its registry and its cache.
const forNpm = Object.entries(process.env).filter(([name]) =>
  /^(npm_config_(registry|cache|(user|global)config|cafile)|(https?|no)_proxy|node_extra_ca_certs)$/i.test(name),
);
const home = throwawayFolder();
const homes = { HOME: home, CLAUDE_CONFIG_DIR: path.join(home, '.claude'), CODEX_HOME: path.join(home, '.codex') };
const env = { ...Object.fromEntries(forNpm), ...homes, PATH: `${bin}:/usr/bin:/bin` };

async function timed(clone: string, ...args: string[]) {
  const started = performance.now();
  const seconds = () => ((performance.now() - started) / 1000).toFixed(1);
  // `times` ends with the processor time of the shell's children, which other work on the machine changes little.
  const child = spawn('sh', ['-c', 'node build/plateau.js "$@" && times', 'sh', ...args], {
    cwd: clone,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  child.stderr.on('data', (lines) => process.stderr.write(`${seconds().padStart(7)} s  ${lines}`));
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (status !== 0) throw new Error(`\`plateau ${args[0]}\` failed.`);
  const took = seconds();
  const spans = [
    ...output
      .trim()
      .split('\n')
      .at(-1)!
      .matchAll(/(\d+)m([\d.]+)s/g),
  ];
  const processor = spans.reduce((sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest), 0).toFixed(1);
  const megabytes = (folder: string) =>
    Math.round(
      (Number.parseInt(execFileSync('du', ['-sk', folder], { cwd: clone, encoding: 'utf8' }), 10) * 1024) / 1e6,
    );
  const sizes = `${megabytes('node_modules')} MB installed, of which Node is ${megabytes('node_modules/.plateau')} MB`;
  return {
    output,
    summary: `${took} s (${processor} s of processor time, at a load of ${os.loadavg()[0]!.toFixed(1)}), ${sizes}`,
  };
}

function freshClone() {
  const clone = throwawayFolder();
  execFileSync('git', ['clone', '--quiet', ROOT, clone]);
  return clone;
}

try {
  console.log(`To warm the package cache: ${(await timed(freshClone(), '--version')).summary}`);
  const clone = freshClone();
  const { output, summary } = await timed(clone, 'analyze', ...transcripts);
  console.log(`${output.split('\n')[0]}\n\`analyze\` in a fresh clone, on Node ${major}: ${summary}`);
  console.log(`Again: ${(await timed(clone, 'analyze', ...transcripts)).summary}`);
} finally {
  await cleanUp();
}
