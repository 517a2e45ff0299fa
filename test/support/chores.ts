// Material and routine work for scripts, whose purpose is to fill a context.
import { createHash } from 'node:crypto';
import type { Step } from '../../electron/lab/mock/playbook.ts';
import type { MockRequest } from '../../electron/lab/mock/script.ts';
import { read } from '../../electron/lab/mock/steps.ts';
import { fileAsShown } from './shown.ts';

const TOKENS_PER_LINE = 20;

/** Source of about this many tokens. No line repeats, here or under another name, so nothing in it compresses. */
export function source(name: string, tokens: number): string {
  const line = (index: number) => {
    const value = createHash('sha256').update(`${name}${index}`).digest('hex').slice(0, 20);
    return `export const v${index} = '${value}';\n`;
  };
  return `// ${name}\n${Array.from({ length: Math.ceil(tokens / TOKENS_PER_LINE) }, (_, index) => line(index)).join('')}`;
}

/** `count` source files, by name. */
export function sources(prefix: string, count: number, tokens: number): Record<string, string> {
  const names = Array.from({ length: count }, (_, index) => `${prefix}${index}.js`);
  return Object.fromEntries(names.map((name) => [name, source(name, tokens)]));
}

export function readAll(folder: string, files: Record<string, string>): Step[] {
  return Object.keys(files).map((name) => read(`${folder}/${name}`));
}

/** Gives a file's text as the model sees it, and reads the file first only if the request does not show it. */
export function* lookAt(request: MockRequest, path: string): Generator<Step, string, MockRequest> {
  const text = fileAsShown(request.body, path) ?? fileAsShown((yield read(path)).body, path);
  if (text === undefined) throw new Error(`${path} was read, and still is not shown.`);
  return text;
}

/** A build log that is mostly colour codes and one repeated line. */
export function noisyBuild(target = 'make'): string {
  const waiting = '\u001b[33mwaiting for the package lock to be released\u001b[0m\n';
  return `Build started\n${waiting.repeat(200)}Build finished with 1 warning (${target})`;
}
