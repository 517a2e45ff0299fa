// Compresses one tool result as it arrives, by the pipeline's own rules.
import { compresses } from '../../../../../shared/strategies.ts';
import { emptyHistory, extendHistory } from '../../../../core/history/history.ts';
import type { Message } from '../../../../core/history/wire.ts';
import { claudeDialect } from '../../dialect/index.ts';
import { compressResults } from '../client.ts';
import type { CheckedEvent } from '../events.ts';
import type { Answer } from '../plugin/hooks/protocol.ts';
import type { CallerContext } from './context.ts';

const ANY_OPENING: Message[] = [{ role: 'user', content: 'Go on.' }];

export function compress({ who, use, result }: CheckedEvent<'result'>, context: CallerContext): Answer {
  const { strategy, neverFold } = context.policyFor(who.sessionId, who.cwd);
  if (!compresses(strategy)) return {};
  const held = context.conversations.historyOf(who);
  const history = extendHistory(held?.history ?? emptyHistory(claudeDialect), [
    ...(held?.messages.length ? held.messages : ANY_OPENING),
    { role: 'assistant', content: [use] },
    { role: 'user', content: [result] },
  ]);
  const rewrite = compressResults(history, neverFold).get(String(use.id));
  if (rewrite) context.conversations.factsOf(who).compressed.set(String(use.id), rewrite.rules);
  return { text: rewrite?.text };
}
