// The mod's checkpoint: the client's own rows in their own order, less thinking, with some results replaced by id.
import type { Row } from './host.ts';
import type { Stubs } from './protocol.ts';

/** Thinking has rows of its own, which show neither text nor a call. */
function isThinking({ role, text, toolUses }: Row): boolean {
  return role === 'assistant' && text === '' && toolUses.length === 0;
}

/**
 * A row that is handed back as it came keeps all that the client has tied to it, so only a row with a stub is made anew.
 * Undefined where no stub has found its result.
 */
export function withStubs(rows: readonly Row[], stubs: Stubs): Row[] | undefined {
  const hasStub = ({ toolResults = [] }: Row): boolean =>
    toolResults.some(({ tool_use_id }) => Object.hasOwn(stubs, tool_use_id));
  if (!rows.some(hasStub)) return undefined;
  return rows
    .filter((row) => !isThinking(row))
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
