// The one path of a request: read it, find its conversation, plan its form, write it. A fault at any step costs only
// that step's saving.
import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import {
  envelopeOf,
  headerOf,
  identityOf,
  isSideCall,
  kindOf,
  loginOf,
  modelOf,
  projectOf,
} from '../../clients/claude/wire/envelope.ts';
import { emptyHistory, extendingHistory, openingOf } from '../history/history.ts';
import { NestingError } from '../../clients/claude/wire/json-spans.ts';
import { type ParsedRequest, parseRequest } from '../../clients/claude/wire/request.ts';
import type { Work } from '../work.ts';
import { windowsFor } from '../cost/windows.ts';
import { hold, pass } from '../strategy/decide.ts';
import { DEFAULT_POLICY } from '../strategy/policy.ts';
import { Conversation } from './conversation.ts';
import { type Heading, PlannedExchange, rowOf, type Surroundings } from './exchange.ts';
import { readInspection } from './inspection.ts';
import { Lanes, laneKey } from './lanes.ts';
import { clientLifetime } from './markers.ts';
import type { Request } from './plan.ts';
import type { Engine, EngineOptions, Exchange, IncomingCall } from './ports.ts';
import { progressIn } from './progress.ts';
import { Refusals } from './refusals.ts';
import { Shadow } from './shadow.ts';
import { promptOf } from '../history/prompts.ts';
import { claudeDialect } from '../../clients/claude/dialect/index.ts';

const FIRST_PROMPT_CHARACTERS = 200;
const UNKNOWN = 'unknown';

const NOT_UNDERSTOOD = pass('not-understood', 'Plateau could not read this request, so it went untouched.');
const SIDE_CALL = pass('side-call', 'A side call, sent untouched.');
const FAULT = hold('internal-error', 'Something failed inside Plateau, so nothing new was changed.');

export function createEngine(options: EngineOptions): Engine {
  const lanes = new Lanes();
  const around: Surroundings = {
    ...options,
    refusals: new Refusals(options.memory),
    guarded(at, sessionId, work) {
      try {
        return work();
      } catch (error) {
        reportFault(options, at, sessionId, error);
        return undefined;
      }
    },
    *guardedWork(at, sessionId, work) {
      try {
        return yield* work;
      } catch (error) {
        reportFault(options, at, sessionId, error);
        return undefined;
      }
    },
  };
  let deletions = 0;

  /** What was deleted during a pause must not be built on, so the work then starts again. */
  function* prepare(call: IncomingCall): Work<Exchange> {
    const [seen, work] = [deletions, exchangeFor(call)];
    while (deletions === seen) {
      const step = work.next();
      if (step.done) return step.value;
      yield;
    }
    return yield* prepare(call);
  }

  function* exchangeFor(call: IncomingCall): Work<Exchange> {
    const sessionId = headerOf(call.headers, 'x-claude-code-session-id');
    const conversationId = headerOf(call.headers, 'x-claude-code-agent-id') ?? MAIN_CONVERSATION;
    const heading = headingOf(call, sessionId ?? UNKNOWN, conversationId);
    let parsed: ParsedRequest;
    try {
      parsed = yield* parseRequest(call.body, lanes.get(laneKey(heading.sessionId, conversationId))?.last?.parsed);
    } catch (error) {
      const untouched = asWritten(call, heading, around);
      return error instanceof NestingError ? { ...untouched, refusal: error.message } : untouched;
    }
    heading.decision = FAULT;
    const planned = yield* around.guardedWork(
      call.at,
      sessionId ?? null,
      planExchange(call, parsed, heading, lanes, around),
    );
    return planned ?? asWritten(call, heading, around);
  }

  return {
    prepare,
    inspect: (sessionId, conversationId) => readInspection(options.memory, { sessionId, conversationId }),
    forget(sessionIds) {
      deletions++;
      lanes.forget(sessionIds);
    },
  };
}

function headingOf({ at, headers }: IncomingCall, sessionId: string, conversationId: string): Heading {
  return {
    at,
    sessionId,
    conversationId,
    agentType: headerOf(headers, 'x-claude-code-agent-type') ?? null,
    kind: 'side',
    project: null,
    firstPrompt: null,
    model: UNKNOWN,
    login: loginOf(headers),
    strategy: DEFAULT_POLICY.strategy,
    level: DEFAULT_POLICY.level,
    decision: NOT_UNDERSTOOD,
  };
}

function asWritten(call: IncomingCall, heading: Heading, around: Surroundings): Exchange {
  return {
    body: undefined,
    canFallBack: false,
    fallBack() {},
    *sent() {},
    finish(reply) {
      if (call.route !== 'messages') return;
      around.guarded(call.at, heading.sessionId, () => {
        const { strategy, level } = around.policyFor(heading.sessionId, heading.project);
        around.record(rowOf({ ...heading, strategy, level }, reply));
      });
    },
  };
}

/** Fills in the heading as it learns more. Undefined for a call that belongs to no conversation. */
function* planExchange(
  call: IncomingCall,
  parsed: ParsedRequest,
  heading: Heading,
  lanes: Lanes,
  around: Surroundings,
): Work<Exchange | undefined> {
  Object.assign(heading, identityOf(call.headers, parsed), { model: modelOf(parsed) });
  const { sessionId, conversationId, at } = heading;
  const key = laneKey(sessionId, conversationId);
  const before = lanes.get(key);
  heading.project = before?.project ?? null;
  const history = isSideCall(parsed)
    ? emptyHistory(claudeDialect)
    : yield* extendingHistory(before?.last?.history ?? emptyHistory(claudeDialect), parsed.messages);
  const counting = call.route === 'count_tokens';
  if (
    history.turns[0]?.source.role === 'system' ||
    history.entries.length === 0 ||
    (counting && history.rounds.length === 0)
  ) {
    heading.decision = SIDE_CALL;
    return undefined;
  }

  const kind = counting ? 'side-question' : kindOf(call.headers, history);
  const project = before ? before.project : projectOf(parsed, history);
  const firstPrompt =
    before?.firstPrompt ??
    promptOf(openingOf(history), history.dialect)?.slice(0, FIRST_PROMPT_CHARACTERS).toWellFormed() ??
    null;
  const policy = around.policyFor(sessionId, project);
  Object.assign(heading, { kind, project, firstPrompt, strategy: policy.strategy, level: policy.level });

  const envelope = envelopeOf(parsed);
  const { model } = envelope;
  const client = {
    betas: headerOf(call.headers, 'anthropic-beta') ?? '',
    interactive: /, cli\)/.test(headerOf(call.headers, 'user-agent') ?? ''),
  };
  const request: Request = {
    at,
    kind,
    history,
    envelope,
    project,
    policy,
    lifetime: clientLifetime(parsed, history),
    windows: windowsFor(model, client),
    bytes: call.body.length,
    isRefused: (change) => around.refusals.has(model, change, at),
    forecast(contextTokens) {
      const progress = around.forecaster && conversationId === MAIN_CONVERSATION && progressIn(history);
      return progress
        ? around.forecaster?.callsToCome({ ...progress, sessionId, project, model, at, contextTokens })
        : undefined;
    },
  };

  const conversation = before?.conversation ?? new Conversation({ sessionId, conversationId }, around.memory, history);
  const shadow = policy.strategy === 'observe' ? (before?.shadow ?? new Shadow(conversation, request)) : undefined;
  if (kind === 'turn') {
    lanes.keep(key, {
      last: { parsed, history, release: call.holdBody() },
      conversation,
      shadow,
      project,
      firstPrompt,
    });
  }
  const plan =
    (yield* around.guardedWork(at, sessionId, conversation.plan(request))) ?? conversation.unchanged(request, FAULT);
  return new PlannedExchange({ parsed, plan, heading, conversation, shadow, billed: !counting }, around);
}

/** An error's own message may quote the request, so only its type and place are kept. */
function reportFault(options: EngineOptions, at: number, sessionId: string | null, error: unknown): void {
  const { name = 'Error', stack = '' } = error instanceof Error ? error : {};
  // The store tells the user of its own trouble, once.
  if (name === 'StorageError') return;
  const place = /^\s+at .*?([\w.-]+:\d+):\d+\)?$/m.exec(stack)?.[1] ?? 'an unknown place';
  const code = error instanceof Error && 'code' in error ? ` (${String(error.code)})` : '';
  try {
    options.report({
      at,
      sessionId,
      kind: 'internal-error',
      message: `${name}${code} at ${place}. The call went through, but may have saved less.`,
    });
  } catch {
    // There is nowhere left to tell, and the turn still has to go through.
  }
}
