// What Claude Code sends before the first word of the work, item by item. Only names and sizes are kept.
import { blocksOf, isRecord, textOf } from '../../core/history/wire.ts';
import type { PreambleItem } from '../../core/use/traits.ts';

/** The kind of subagent that a launch gets where it names none. */
export const GENERAL_AGENT = 'general-purpose';
export const SKILLS_HEADING = 'The following skills are available for use with the Skill tool:';
const GUARDING = /(^|[_-])(ask|approv|permission|confirm|consent|secur|safe|guard|policy|audit|human)/i;
const INSTRUCTION_HEADING = /^Contents of (\/[^\n]{1,1000}?)(?: \([^()\n]*\))?:\n\n/m;

export function serverOf(tool: string): string | undefined {
  return /^mcp__(.+?)__/.exec(tool)?.[1];
}

/** From a request's `system` and `tools`. A deferred tool is not in the prompt. */
export function itemsInShape(system: unknown, tools: unknown): PreambleItem[] {
  const blocks = typeof system === 'string' || Array.isArray(system) ? blocksOf(system).filter(isRecord) : [];
  const loaded = (Array.isArray(tools) ? tools : []).filter(isRecord).filter((tool) => !tool.defer_loading);
  return joinServers([
    { kind: 'system', name: "Claude Code's own", characters: blocks.map(textOf).join('').length },
    ...loaded.map(({ cache_control: _marker, ...tool }) => toolItem(String(tool.name), JSON.stringify(tool).length)),
  ]);
}

export function instructionFilesIn(notice: string): { name: string; text: string }[] {
  const [, ...parts] = notice.split(INSTRUCTION_HEADING);
  return parts.flatMap((name, at) => (at % 2 === 0 ? [{ name, text: parts[at + 1] ?? '' }] : []));
}

/** From one of the notices with which the client opens a conversation. */
export function itemsInNotice(text: string): PreambleItem[] {
  const files = instructionFilesIn(text);
  if (files.length > 0)
    return files.map((file) => ({ kind: 'instructions', name: file.name, characters: file.text.length }));
  const deferred = (text.match(/^mcp__\S+__\S+$/gm) ?? []).map((name) => toolItem(name, name.length + 1));
  return [...joinServers(deferred), ...skillsIn(text)];
}

/** A notice can come twice, as after a compaction, and is then one item. A server's loaded and deferred tools add up. */
export function joinItems(shape: readonly PreambleItem[], notices: readonly PreambleItem[]): PreambleItem[] {
  const distinct = new Map(notices.map((item) => [`${item.kind} ${item.name}`, item]));
  return joinServers([...shape, ...distinct.values()]);
}

function skillsIn(text: string): PreambleItem[] {
  const listing = text.split(`${SKILLS_HEADING}\n\n`)[1]?.split(/\n\n(?!- )|\n<\/system-reminder>/)[0] ?? '';
  return listing.split(/^(?=- \S)/m).flatMap((entry) => {
    const name = /^- (\S+?)(?:: |\n|$)/.exec(entry)?.[1];
    return name ? [{ kind: 'skill' as const, name, characters: entry.length }] : [];
  });
}

function toolItem(tool: string, characters: number): PreambleItem {
  const server = serverOf(tool);
  if (server === undefined) return { kind: 'tool', name: tool, characters };
  return { kind: 'mcp', name: server, characters, guards: server === 'ide' || GUARDING.test(tool) };
}

function joinServers(items: readonly PreambleItem[]): PreambleItem[] {
  const servers = Map.groupBy(
    items.filter(({ kind }) => kind === 'mcp'),
    ({ name }) => name,
  );
  const joined = [...servers].map(([name, tools]) => ({
    kind: 'mcp' as const,
    name,
    characters: tools.reduce((total, { characters }) => total + characters, 0),
    guards: tools.some(({ guards }) => guards),
  }));
  return [...items.filter(({ kind }) => kind !== 'mcp'), ...joined];
}
