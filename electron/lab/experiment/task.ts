// Reads task folders. docs/experiment.md describes their form.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { messageOf, UserError } from '../../base/user-error.ts';
import type { Files } from './sandbox/workspace.ts';
import { decoderFor } from '../../base/text.ts';

export interface Task {
  id: string;
  tier: string;
  /** The first prompt, then each follow-up. */
  prompts: string[];
  start: Files;
  /** Laid over `start`. */
  solution: Files;
  checks: Files;
  /** Changes with anything that the agent sees or is judged by. */
  digest: string;
}

const NO_TIER = 'Other';
const MAX_TASK_BYTES = 100_000_000;
const PROMPT_NAME = /^prompt(?:-(\d+))?\.md$/;

const innerPath = z.string().refine((name) => name.split('/').every((part) => part !== '' && part !== '..'));
const generatedFiles = z.record(innerPath, z.string()).default({});
const generatedSchema = z.object({ start: generatedFiles, solution: generatedFiles, checks: generatedFiles });

export function isCheckFile(name: string): boolean {
  return /\.test\.[cm]?js$/.test(name);
}

export function tierOf(id: string): string {
  return /^t\d+(?=[_-])/i.exec(id)?.[0].toUpperCase() ?? NO_TIER;
}

/** The folders of the tasks in `folder`, by id. It may also be one task's own folder. */
export function findTasks(folder: string): Map<string, string> {
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new UserError(`${folder} is not a folder.`);
  if (fs.existsSync(path.join(folder, 'prompt.md'))) return new Map([[path.basename(folder), folder]]);
  const ids = fs
    .readdirSync(folder)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .sort();
  const tasks = ids
    .map((id) => [id, path.join(folder, id)] as const)
    .filter(([, task]) => fs.statSync(task, { throwIfNoEntry: false })?.isDirectory());
  if (tasks.length === 0) throw new UserError(`${folder} holds no task. A task is a folder with a prompt.md.`);
  return new Map(tasks);
}

export async function loadTask(folder: string): Promise<Task> {
  const id = path.basename(folder);
  try {
    const prompts = readPrompts(folder);
    const generated = await generate(folder);
    const part = (name: keyof typeof generated): Files => {
      const made = Object.entries(generated[name]).map(([file, text]) => [file, Buffer.from(text)] as const);
      return new Map([...readFiles(path.join(folder, name)), ...made]);
    };
    const [start, solution, checks] = [part('start'), part('solution'), part('checks')];
    if (solution.size === 0) throw new Error('solution/ is missing or empty');
    if (![...checks.keys()].some(isCheckFile)) throw new Error('checks/ holds no *.test.js file');
    const digest = createHash('sha256').update(JSON.stringify(prompts));
    for (const [name, content] of [...start, ...checks]) digest.update(`${name}\0${content.length}\0`).update(content);
    return { id, tier: tierOf(id), prompts, start, solution, checks, digest: digest.digest('hex').slice(0, 12) };
  } catch (error) {
    throw new UserError(`The task in ${folder} cannot be used: ${messageOf(error)}.`, { cause: error });
  }
}

function readPrompts(folder: string): string[] {
  if (!fs.existsSync(path.join(folder, 'prompt.md'))) throw new Error('it has no prompt.md');
  const placeOf = (name: string): number => Number(PROMPT_NAME.exec(name)?.[1] ?? 0);
  const names = fs.readdirSync(folder).filter((name) => PROMPT_NAME.test(name));
  return names
    .sort((a, b) => placeOf(a) - placeOf(b))
    .map((name) => {
      const bytes = fs.readFileSync(path.join(folder, name));
      const text = decoderFor(bytes).decode(bytes).replace(/\r\n?/g, '\n').trim();
      if (text === '') throw new Error(`${name} is empty`);
      return text;
    });
}

function readFiles(folder: string): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  if (!fs.existsSync(folder)) return files;
  let bytes = 0;
  for (const name of fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
    const file = path.join(folder, name);
    const entry = fs.lstatSync(file);
    if (entry.isDirectory() || path.basename(name) === '.DS_Store') continue;
    // A link could hand the agent the checks, or any file of the user's.
    if (!entry.isFile()) throw new Error(`${file} is not a plain file`);
    bytes += entry.size;
    if (bytes > MAX_TASK_BYTES) throw new Error(`${folder} holds more than ${MAX_TASK_BYTES / 1e6} MB`);
    files.set(name, fs.readFileSync(file));
  }
  return files;
}

async function generate(folder: string): Promise<z.infer<typeof generatedSchema>> {
  const file = path.join(folder, 'generate.mjs');
  const made: unknown = fs.existsSync(file) ? (await import(pathToFileURL(file).href)).default : {};
  const checked = generatedSchema.safeParse(made);
  if (checked.success) return checked.data;
  throw new Error(
    'generate.mjs must export as default { start, solution, checks }, each mapping relative paths to text',
  );
}
