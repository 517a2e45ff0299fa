// The mod's checkpoint: the client's own rows in their own order, less thinking, with some results replaced by id.
// Much has no row, such as a notice, a skill or a subagent's report. It rides on the row before it, and goes if that does.
import type { ApiMessage, Row } from './host.ts';
import type { Stubs } from './protocol.ts';
import { blocksIn } from './session.ts';

/**
 * A row that is handed back as it came keeps all that rides on it, so only a row with a stub is made anew.
 * `messages` is the same history as the API would get it. Undefined where no stub has found its result.
 */
export function withStubs(rows: readonly Row[], stubs: Stubs, messages: readonly ApiMessage[]): Row[] | undefined {
  const hasStub = ({ toolResults = [] }: Row): boolean =>
    toolResults.some(({ tool_use_id }) => Object.hasOwn(stubs, tool_use_id));
  if (!rows.some(hasStub)) return undefined;
  const thinking = thinkingAmong(rows, messages);
  return rows
    .filter((row) => !thinking.has(row))
    .map((row) => {
      if (!hasStub(row)) return row;
      const toolResults = row.toolResults?.map(({ tool_use_id, isError, text }) => ({
        tool_use_id,
        isError,
        text: stubs[tool_use_id] ?? text,
      }));
      return { role: row.role, text: row.text, toolUses: [], toolResults };
    });
}

/**
 * Thinking has rows that show neither text nor a call. Those inside a reply carry nothing, and go. A reply that was all
 * thinking stays: the client never sends it, and whatever came next rides on it.
 */
function thinkingAmong(rows: readonly Row[], messages: readonly ApiMessage[]): Set<Row> {
  const counts = thinkingBefore(messages);
  const thinking = new Set<Row>();
  let blank: Row[] = [];
  for (const row of rows) {
    if (row.role !== 'assistant') continue;
    const key = row.toolUses[0]?.tool_use_id ?? row.text.trim();
    if (key === '') blank.push(row);
    else {
      for (const each of blank.slice(Math.max(0, blank.length - (counts.get(key)?.shift() ?? 0)))) thinking.add(each);
      blank = [];
    }
  }
  return thinking;
}

/** By a call's id or a text: how many blocks of thinking stand just before it, each time that it occurs. */
function thinkingBefore(messages: readonly ApiMessage[]): Map<string, number[]> {
  const counts = new Map<string, number[]>();
  for (const message of messages) {
    let count = 0;
    for (const { type, id, text } of message.role === 'assistant' ? blocksIn(message) : []) {
      const key = id ?? text?.trim();
      if (type.endsWith('thinking')) count++;
      else if (key) {
        counts.set(key, [...(counts.get(key) ?? []), count]);
        count = 0;
      }
    }
  }
  return counts;
}
