// Histories for the engine's unit tests, written as the calls that they hold.
import { compressRound } from '../../electron/core/compression/compress.ts';
import { emptyHistory, extendHistory } from '../../electron/core/history/history.ts';
import type { Message } from '../../electron/core/history/wire.ts';
import { claudeDialect } from '../../electron/clients/claude/dialect/index.ts';

export type Made = [name: string, input: Record<string, unknown>, result: string, extra?: Record<string, unknown>];

export function numbered(text: string, first = 1): string {
  return text
    .split('\n')
    .map((line, index) => `${first + index}\t${line}`)
    .join('\n');
}

/** One round a call, after a first prompt. A message is taken as it is. */
export function messagesOf(...steps: (Made | Message)[]): Message[] {
  const rounds = steps.flatMap((step, index): Message[] => {
    if (!Array.isArray(step)) return [step];
    const [name, input, content, extra] = step;
    const id = `toolu_${index}`;
    return [
      { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content, ...extra }] },
    ];
  });
  return [{ role: 'user', content: 'Do the work.' }, ...rounds];
}

export function historyOf(...steps: (Made | Message)[]) {
  return extendHistory(emptyHistory(claudeDialect), messagesOf(...steps));
}

/** The proposal for the last step, with each earlier one compressed as it came. */
export function compress(...steps: (Made | Message)[]) {
  const { rounds } = historyOf(...steps);
  const rewrites = new Map();
  let proposals = [];
  for (const round of rounds) {
    const view = {
      rounds: rounds.slice(0, round.index + 1),
      folded: 0,
      wasRewritten: (entry, rule) => rewrites.has(entry) && (!rule || rule in rewrites.get(entry).rules),
      pathOf: (name) => `/saved/${name}`,
      dialect: claudeDialect,
      exempt: ['Exempt'],
    };
    proposals = compressRound(round, view, () => true);
    for (const { entry, rewrite } of proposals) rewrites.set(entry, rewrite);
  }
  return proposals[0];
}
