// The kinds of subagent, and the model and effort that each one's definition asks for.
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { decoderFor } from '../../../base/text.ts';
import { GENERAL_AGENT } from '../preamble.ts';

const definitionSchema = z.object({
  name: z.string(),
  model: z.string().optional(),
  effort: z.unknown().optional(),
});
export type Agent = Omit<z.infer<typeof definitionSchema>, 'name'>;

/** `capped` takes the parent's model, but none above Opus. */
export const BUILT_IN_AGENTS: ReadonlyMap<string, Agent> = new Map([
  [GENERAL_AGENT, {}],
  ['claude', {}],
  ['Explore', { model: 'capped' }],
  ['Plan', { model: 'inherit' }],
  ['fork', { model: 'inherit' }],
  ['statusline-setup', { model: 'sonnet' }],
]);

/** By name. The client, too, passes over a file that is no definition. */
export function readAgents(folder: string): Map<string, Agent> {
  const agents = new Map<string, Agent>();
  for (const file of markdownFilesIn(folder)) {
    try {
      const bytes = fs.readFileSync(file);
      const frontMatter = /^---\s*\n(.*?)\n---/s.exec(decoderFor(bytes).decode(bytes))?.[1] ?? '';
      // A description is often prose that is not valid YAML, which the client forgives.
      const fields = frontMatter.match(/^(name|model|effort):.*/gm) ?? [];
      const { name, ...agent } = definitionSchema.parse(parse(fields.join('\n'), { logLevel: 'error' }));
      agents.set(name, agent);
    } catch {
      continue;
    }
  }
  return agents;
}

function markdownFilesIn(folder: string): string[] {
  try {
    const files = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => path.join(folder, name));
    return files.filter((file) => file.endsWith('.md') && fs.statSync(file, { throwIfNoEntry: false })?.isFile());
  } catch {
    return [];
  }
}
