// A stand-in for what a model with less in view would have to do. The recorded reply was written with the whole
// history in view; where it uses something that is now out of view, the replay makes the agent fetch that again first.
import type { Entry, History } from '../../core/history/history.ts';
import type { ReplayTerms } from '../../clients/interfaces/transcripts.ts';
import type { Dialect } from '../../core/history/dialect.ts';
import { type Block, type Message, textOf } from '../../core/history/wire.ts';
import { type Name, namesOf } from './names.ts';

/** A shorter line is too common to say where it came from. */
const LEAST_QUOTED_CHARACTERS = 12;

function quotedLinesIn(reply: readonly Block[], dialect: Dialect): string[] {
  return reply.flatMap((block) => {
    const action = block.type === 'tool_use' ? dialect.actionOf(block) : undefined;
    const lines = (action?.kind === 'change' ? action.files : []).flatMap(({ replacements = [] }) =>
      replacements.flatMap(({ from }) => from.split('\n')),
    );
    return lines.map((line) => line.trim()).filter((line) => line.length >= LEAST_QUOTED_CHARACTERS);
  });
}

const texts = new WeakMap<Block, { text: string; names: ReadonlySet<Name> }>();

function readable(block: Block): { text: string; names: ReadonlySet<Name> } {
  const known = texts.get(block) ?? { text: textOf(block), names: new Set(namesOf(block)) };
  texts.set(block, known);
  return known;
}

/** The newest block of the history for each name or line that the reply needs and the view lacks. */
export function missingFrom(view: readonly Block[], history: History, reply: readonly Block[]): Entry[] {
  const tests = [
    ...[...new Set(reply.flatMap(namesOf))].map((name) => (block: Block) => readable(block).names.has(name)),
    ...quotedLinesIn(reply, history.dialect).map((line) => (block: Block) => readable(block).text.includes(line)),
  ];
  const sources: Entry[] = [];
  for (const holds of tests) {
    if (view.findLast(holds) || sources.some(({ block }) => holds(block))) continue;
    const source = history.entries.findLast(({ block }) => holds(block));
    if (source) sources.push(source);
  }
  return sources;
}

/** The round that fetches them: the same read, search or command again, and otherwise a search that finds the text. */
export function refetchRound(
  sources: readonly Entry[],
  history: History,
  terms: ReplayTerms,
): [calls: Message, results: Message] {
  const pairs = sources.map(({ block, message }, index): [Block, Block] => {
    const id = `toolu_again_${history.turns.length}_${index}`;
    const call = history.rounds
      .findLast(({ from }) => from <= message)
      ?.calls.find(({ result }) => result?.block === block)?.use.block;
    const use =
      call && ['read', 'search', 'command'].includes(history.dialect.actionOf(call).kind)
        ? { ...call, id }
        : { type: 'tool_use', id, ...terms.searchFor(id) };
    return [use, { type: 'tool_result', tool_use_id: id, content: textOf(block) }];
  });
  return [
    { role: 'assistant', content: pairs.map(([use]) => use) },
    { role: 'user', content: pairs.map(([, result]) => result) },
  ];
}
