// Codex runs a hook only once the user has trusted it, and notes that in config.toml under the hook's place in hooks.json.
import type { AST } from 'toml-eslint-parser';
import { z } from 'zod';
import type { UserFile } from '../../../edits/format.ts';
import { decodeJson } from '../../../edits/json/format.ts';
import { decodeToml, nameOf, withoutLines } from '../../../edits/toml/text.ts';
import { realPathOf } from '../../../base/files.ts';
import { hookCommand } from './hook-script.ts';

const hookSchema = z.object({ command: z.unknown().optional() }).catch({});
const groupSchema = z.object({ hooks: z.array(hookSchema) }).catch({ hooks: [] });
const hooksSchema = z.object({ hooks: z.object({ SessionStart: z.array(groupSchema) }) });

export function isTrusted(home: string, config: UserFile, hooks: UserFile): boolean {
  const keys = noteOfTrust(home, config, hooks)?.body ?? [];
  const valueOf = (name: string): unknown => {
    const node = keys.find((key) => nameOf(key)[0] === name)?.value;
    return node?.type === 'TOMLValue' ? node.value : undefined;
  };
  return valueOf('trusted_hash') !== undefined && valueOf('enabled') !== false;
}

/** config.toml without Codex's note on our hook, which would otherwise stay behind when the hook goes. */
export function withoutTrust(home: string, config: UserFile, hooks: UserFile): Buffer | undefined {
  const note = noteOfTrust(home, config, hooks);
  if (!note) return config.bytes;
  const toml = decodeToml(config);
  const states = toml.tables.filter(({ resolvedKey: [first, second] }) => first === 'hooks' && second === 'state');
  const isLast = states.every((table) => table === note || table.body.length === 0);
  const gone = (isLast ? states : [note]).toReversed();
  return toml.encode(gone.reduce((text, table) => withoutLines(text, fromBlankLine(text, table)), toml.text));
}

/** Codex puts a blank line before each table that it adds. */
function fromBlankLine(text: string, { range: [start, end] }: AST.TOMLTable): [number, number] {
  const blank = /\n(\r?\n)$/.exec(text.slice(Math.max(start - 3, 0), start))?.[1] ?? '';
  return [start - blank.length, end];
}

function noteOfTrust(home: string, config: UserFile, hooks: UserFile): AST.TOMLTable | undefined {
  const groups = hooksSchema.safeParse(JSON.parse(decodeJson(hooks).text)).data?.hooks.SessionStart ?? [];
  const places = groups.flatMap((group, groupIndex) =>
    group.hooks.flatMap(({ command }, index) => (command === hookCommand(home) ? [`${groupIndex}:${index}`] : [])),
  );
  const names = [home, realPathOf(home)].flatMap((folder) =>
    places.map((place) => `${folder}/hooks.json:session_start:${place}`),
  );
  return decodeToml(config).tables.find(
    ({ resolvedKey: [first, second, name] }) => first === 'hooks' && second === 'state' && names.includes(String(name)),
  );
}
