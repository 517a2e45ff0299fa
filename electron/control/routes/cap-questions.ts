// What the mod asks at a turn's start and at a subagent's launch, and tells at a turn's end.
import { z } from 'zod';
import { route } from '../../../shared/api/route.ts';
import { ruleOnLaunch, ruleOnTurn } from '../../accounting/caps/keeper.ts';
import { describeSessionCaps } from '../../accounting/caps/status.ts';
import type { CapQuestion } from '../../clients/interfaces/caps.ts';
import { CAP_SUPPORT } from '../../clients/registry.ts';
import { setLift } from '../../store/caps.ts';
import { endTurn, markSentAsAsked } from '../../store/turns.ts';
import type { ControlContext } from '../support/context.ts';
import { type Handler, handle } from '../support/handler.ts';

export function capQuestionRoute({ store, events, now }: ControlContext): Handler {
  function answer(question: CapQuestion): object {
    const { asker } = question;
    const { sessionId, conversationId } = asker;
    switch (question.type) {
      case 'spawn': {
        if (!question.launch) return {};
        const { family, ...ruling } = ruleOnLaunch(store, asker, question.launch, now());
        return { model: family, launch: { ...ruling, askedModel: family && question.launch.model } };
      }
      case 'turn':
        return { effort: ruleOnTurn(store, asker, question, now()) };
      case 'end': {
        const { failedEdits, isInterrupted } = question;
        const end = { sessionId, conversationId, failedEdits, isInterrupted, at: now() };
        store.writeOrDefer((db) => {
          if (!question.wasAnswered) markSentAsAsked(db, end);
          endTurn(db, end);
        });
        events.publish('trial', sessionId);
        return {};
      }
      case 'lift':
        store.write((db) => setLift(db, sessionId, question.lift));
        events.publish('settings', sessionId);
        return {};
    }
  }

  return handle(route('caps.ask', CAP_SUPPORT.questionSchema(store.dataDir), z.unknown()), (question) => {
    if (!question) return {};
    const { sessionId, folder } = question.asker;
    const answered = answer(question);
    return { ...answered, status: store.read((db) => describeSessionCaps(db, sessionId, folder, now())) };
  });
}
