// Advice on the calls that the client makes for itself. Only the proxy sees them.
import { formatCount, formatModel, formatTokens, listed } from '../../../../shared/format.ts';
import { promptTokens } from '../../../../shared/usage.ts';
import { mean } from '../../../core/predictor/statistics.ts';
import { isEnough } from '../../../core/use/enough.ts';
import type { Chore } from '../../../core/use/traits.ts';
import { sessionsIn, type UsedConversation } from '../../../core/use/use.ts';
import { choresIn } from './outcome.ts';
import { type Rule, variable } from './rule.ts';

/** As conversations that hold only those calls. */
function asking(recent: readonly UsedConversation[], kind: Chore['kind']): UsedConversation[] {
  return recent.map((each) => ({ ...each, calls: choresIn(each, kind) })).filter(({ calls }) => calls.length > 0);
}

/** The setting that would give titles to Haiku gives it the user's prompt hooks as well, which can be safety gates. */
export const titles: Rule = ({ recent }) => {
  const conversations = asking(recent, 'title');
  if (!isEnough(conversations, { sessions: 5, calls: 5 })) return undefined;
  const calls = conversations.flatMap((each) => each.calls);
  const models = listed(calls.map(({ model }) => formatModel(model)));
  return {
    title: 'Turn off session titles',
    assumes: null,
    evidence: [`Behind a proxy, Claude Code asked ${models} for ${formatCount(calls.length, 'title')}.`],
    givesUp: "The title that a session gets by itself, also in the terminal's tab.",
    remedy: { kind: 'settings', entries: [variable('CLAUDE_CODE_DISABLE_TERMINAL_TITLE', '1')] },
  };
};

export const suggestions: Rule = ({ recent }) => {
  const conversations = asking(recent, 'suggestion');
  if (!isEnough(conversations, { sessions: 3, calls: 6 })) return undefined;
  const calls = conversations.flatMap((each) => each.calls);
  const size = formatTokens(mean(calls.map(({ usage }) => promptTokens(usage))));
  return {
    title: 'Turn off prompt suggestions',
    assumes: null,
    evidence: [
      `${formatCount(calls.length, 'suggestion')} in ${formatCount(sessionsIn(conversations), 'session')} each sent the whole history again, ${size} tokens on average.`,
    ],
    givesUp: 'The grey guess at your next prompt.',
    // The variable, since it outranks the setting `promptSuggestionEnabled`.
    remedy: { kind: 'settings', entries: [variable('CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION', 'false')] },
  };
};
