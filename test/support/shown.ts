// Reads a request as the model would: only what is in it counts.
import type { Block } from '../../electron/core/history/wire.ts';
import { blocksOf, isThinking, textOf } from '../../electron/core/history/wire.ts';
import { readPrompt } from '../../electron/lab/mock/prompt.ts';
import type { RequestBody } from '../../electron/lab/mock/request.ts';
import type { Received } from '../../electron/lab/mock/server.ts';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function blocksIn(body: RequestBody): Block[] {
  return body.messages.flatMap(({ content }) => blocksOf(content));
}

export function thinkingIn(body: RequestBody): Block[] {
  return blocksIn(body).filter(isThinking);
}

export function textIn(body: RequestBody): string {
  return blocksIn(body).map(textOf).join('\n');
}

/** Where a phrase stands, which is how far it is trusted: in a role's own text, a call or a result. */
export function placesOf(body: RequestBody, phrase: string): string[] {
  const places = [{ role: 'preamble', content: body.system }, ...body.messages].flatMap(({ role, content }) =>
    blocksOf(content)
      .filter((block) => textOf(block).includes(phrase))
      .map(({ type }) => (type === 'text' ? role : type)),
  );
  return [...new Set(places)].sort();
}

export interface Round {
  name: string;
  input: Record<string, any>;
  output: string;
  failed: boolean;
  /** Written by Plateau, not by the model. */
  inserted: boolean;
}

export function roundsIn(body: RequestBody): Round[] {
  const blocks = blocksIn(body);
  const results = new Map(blocks.map((block) => [block.tool_use_id, block]));
  return blocks
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input }) => ({
      name,
      input,
      output: textOf(results.get(id)),
      failed: !!results.get(id).is_error,
      inserted: id.includes('plateau'),
    }));
}

export function lastOutput(body: RequestBody): string {
  return roundsIn(body).at(-1).output;
}

/** The text in a Read result, if that is a whole file with no gap or warning. Older models' last line may lack its tab. */
export function unnumbered(output: string): string | undefined {
  const lines = output.split('\n\n<system-reminder>')[0].split('\n');
  const isWhole = lines.every((line, index) => `${line}\t`.startsWith(`${index + 1}\t`));
  return isWhole ? lines.map((line) => line.replace(/^\d+\t?/, '')).join('\n') : undefined;
}

/** What the model would take a file to hold: its last whole read or write in view, with later edits applied. */
export function fileAsShown(body: RequestBody, path: string): string | undefined {
  let text: string | undefined;
  for (const { name, input, output, failed } of roundsIn(body)) {
    if (failed || input.file_path !== path) continue;
    if (name === 'Read' && !input.offset && !input.limit) text = unnumbered(output) ?? text;
    if (name === 'Write') text = input.content;
    if (name === 'Edit') text = text?.split(input.old_string).join(input.new_string);
  }
  return text;
}

/** The rows of an inserted read of this file that the file does not hold. Undefined if its last call in view is no such read. */
export function wrongRowsIn(body: RequestBody, path: string, actual: string | undefined): string[] | undefined {
  const last = roundsIn(body).findLast(({ input }) => input.file_path === path);
  if (!last?.inserted) return undefined;
  const lines = actual?.replace(/^\uFEFF/, '').split(/\r?\n/) ?? [];
  return last.output.split('\n').filter((row, index) => row !== `${index + 1}\t${lines[index]}`);
}

/** Every saved file that the request leads to, by its path. A record names the files beside it with no folder. */
export function savedWithinReach(body: RequestBody, folder: string): Map<string, string> {
  const texts = new Map<string, string>();
  const queue = pathsNamed(body, folder);
  for (const path of queue) {
    if (texts.has(path) || !path.endsWith('.txt')) continue;
    texts.set(path, readFileSync(path, 'utf8'));
    const isPage = /^(Your steps at|Your first \d+ steps)/.test(texts.get(path)) || path.includes('/archive-');
    const names = isPage ? (texts.get(path).match(/(?<=[ /])(record-|archive-)?[\w-]{10}\.txt(?= |$)/gm) ?? []) : [];
    queue.push(...names.map((name) => join(dirname(path), name)));
  }
  return texts;
}

/** The paths inside `folder` that the request's messages name. */
export function pathsNamed(body: RequestBody, folder: string): string[] {
  const tails = textIn(body).split(`${folder}/`).slice(1);
  return [...new Set(tails.map((tail) => `${folder}/${/^[\w./-]*\w/.exec(tail)?.[0]}`))];
}

export function extendsRequest(earlier: RequestBody, later: RequestBody): boolean {
  const { pieces } = readPrompt(earlier);
  return readPrompt(later).pieces[pieces.length - 1]?.key === pieces.at(-1).key;
}

/** The places in a conversation's calls at which a request did not extend the one before it. */
export function rewritesIn(calls: readonly Received[]): number[] {
  return calls.flatMap(({ body }, index) => (index > 0 && !extendsRequest(calls[index - 1].body, body) ? [index] : []));
}
