// What a rollout shows of its thread's preamble and tools.
import { blockTokens, tokensIn } from '../../../core/history/tokens.ts';
import { blocksOf } from '../../../core/history/wire.ts';
import { outputsIn } from '../../../core/use/outputs.ts';
import { NO_TRAITS, type PreambleItem, type Traits } from '../../../core/use/traits.ts';
import { codexDialect } from '../dialect/index.ts';
import { charactersIn } from '../../../core/use/use.ts';
import type { TranscriptCall } from '../../interfaces/transcripts.ts';
import { piecesOf } from '../wire/envelope.ts';
import { type Item, preambleLength } from '../wire/request.ts';

const TOOL_LABEL = 'Tool: ';

/** `opening` has the first request's items. Older clients keep their `instructions` apart, and record no tools. */
export function traitsOf(calls: readonly TranscriptCall[], opening: readonly Item[], instructions: string): Traits {
  const ahead = opening.slice(0, preambleLength(opening)).flatMap(piecesOf);
  const apart = ahead.some(({ text }) => text === instructions) ? [] : piecesOf({ content: instructions });
  const preamble = [...apart, ...ahead].map(({ label, text }): PreambleItem => {
    const isTool = label.startsWith(TOOL_LABEL);
    return { kind: isTool ? 'tool' : 'system', name: label.replace(TOOL_LABEL, ''), characters: text.length };
  });
  const first = calls.find(({ kind }) => kind === 'turn')?.input.flatMap(({ content }) => blocksOf(content)) ?? [];
  const standing = first.flatMap(({ text = '' }): PreambleItem[] =>
    text.startsWith('# AGENTS.md') ? [{ kind: 'instructions', name: 'AGENTS.md', characters: text.length }] : [],
  );
  const uses = calls.flatMap(({ reply }) => reply.filter(({ type }) => type === 'tool_use'));
  return {
    ...NO_TRAITS,
    outputs: outputsIn(
      calls.filter(({ kind }) => kind === 'turn'),
      codexDialect,
    ),
    preamble: [...preamble, ...standing],
    openingTokens: first.reduce((total, block) => total + blockTokens(block), tokensIn(charactersIn(preamble))),
    toolsCalled: [...new Set(uses.map(({ name }) => String(name)))],
  };
}
