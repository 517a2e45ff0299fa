// Runs inside Claude Code. It decides nothing: it tells the service what happened, and applies the answer.
// The client follows `$` through a module by reading its source, so all that uses it is in this one file.
import type { ContentBlock, Host, On, StepResult } from './host.ts';
import type { Answer, Delta, ModEvent, ModSettings, Occasion, Stubs, Who } from './protocol.ts';
import { withStubs } from './rows.ts';

const COMMAND = 'plateau-checkpoint';
/** Given to `/compact`, which tells Plateau's own from one that the user typed. */
const OWN_COMPACTION = '(a Plateau checkpoint)';
/** A turn waits for the first of these, and nothing for the second. */
const PATIENCE_MS = { waitedFor: 1500, background: 20_000 };
/** A mod may send 4 MiB at a time, and a character can take six bytes in JSON. */
const PIECE_CHARACTERS = 500_000;
const LEAST_RESULT_CHARACTERS = 1000;
const SETTLE_MS = 300;
const RESTART_AFTER_MS = 30_000;

/** An organisation's guard skips this mod's hook at a session's start, and would skip its answer to `/compact` too. */
let isHeard = false;
let hasToldOfGuard = false;
let isServiceUp = true;
let startedServiceAt = 0;
let isTurnRunning = false;
let wasAsked = false;
/** The checkpoint that the mod's own `/compact` is to apply. */
let ready: Stubs = {};
let timer: { cancel(): void } | undefined;
let queue: Promise<unknown> = Promise.resolve();
/** By conversation, each message that the service holds, as JSON. */
const sent = new Map<string, string[]>();
const calls = new Map<string, ContentBlock>();

async function whoIs($: Host, agentId?: string): Promise<Who> {
  const [{ version }, { transcriptPath }] = [await $.session.version(), await $.session.info()];
  const runId = await $.env.get('PLATEAU_RUN');
  return { sessionId: await $.session.id(), agentId, cwd: await $.session.cwd(), version, transcriptPath, runId };
}

async function settingsOf($: Host): Promise<ModSettings> {
  return JSON.parse(await $.fs.read(`${$.plugin.root}/plateau.json`)) as ModSettings;
}

async function post($: Host, event: ModEvent, deadline: number): Promise<Answer> {
  const { serviceFile } = await settingsOf($);
  const service = JSON.parse(await $.fs.read(serviceFile)) as { port: number; controlPort: number; token: string };
  // The proxy handles and counts this session already.
  if (`${await $.env.get('ANTHROPIC_BASE_URL')}/`.startsWith(`http://127.0.0.1:${service.port}/`)) return {};
  const [text, id] = [JSON.stringify(event), crypto.randomUUID()];
  for (let at = 0; ; at += PIECE_CHARACTERS) {
    const isLast = at + PIECE_CHARACTERS >= text.length;
    const reply = await $.http.fetch(`http://127.0.0.1:${service.controlPort}/api/v1/mod.send`, {
      method: 'POST',
      headers: { authorization: `Bearer ${service.token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ id, at, piece: text.slice(at, at + PIECE_CHARACTERS), isLast }),
      timeoutMs: Math.max(1, deadline - Date.now()),
      redirect: 'manual',
    });
    if (!reply.ok) throw new Error(reply.text);
    if (isLast) return JSON.parse(reply.text) as Answer;
  }
}

/** A failure gives an empty answer. Work in the background starts the service and tries again; a turn never waits for that. */
async function ask($: Host, event: ModEvent, deadline?: number): Promise<Answer> {
  if (deadline && !isServiceUp) return {};
  try {
    const answer = await post($, event, deadline ?? Date.now() + PATIENCE_MS.background);
    isServiceUp = true;
    return answer;
  } catch {
    isServiceUp = false;
    if (deadline || Date.now() - startedServiceAt < RESTART_AFTER_MS) return {};
    startedServiceAt = Date.now();
    await $.process.run((await settingsOf($)).startCommand);
    return ask($, event);
  }
}

/** Sends only the messages that the service lacks. */
async function askWithHistory(
  $: Host,
  who: Who,
  messages: unknown[],
  event: (history: Delta) => ModEvent,
  deadline?: number,
): Promise<Answer> {
  const key = `${who.sessionId} ${who.agentId}`;
  const [before, texts] = [sent.get(key) ?? [], messages.map((message) => JSON.stringify(message))];
  let from = 0;
  while (from < texts.length && texts[from] === before[from]) from++;
  sent.delete(key);
  let answer = await ask($, event({ from, messages: messages.slice(from) }), deadline);
  if (answer.needsAll) answer = await ask($, event({ from: 0, messages }), deadline);
  if (isServiceUp) sent.set(key, texts);
  return answer;
}

function inBackground(work: () => Promise<unknown>): void {
  queue = queue.then(work).catch(() => {});
}

async function messagesOf($: Host, agentId?: string): Promise<{ role: string }[]> {
  const messages = await $.session.messages({ as: 'api', agentId });
  return Array.isArray(messages) ? messages : [];
}

async function reportCall(
  $: Host,
  agentId: string | undefined,
  { usage: step, stopReason }: StepResult,
  startedAt: number,
): Promise<void> {
  if (!step) return;
  const who = await whoIs($, agentId);
  if (!isHeard) {
    if (!hasToldOfGuard) inBackground(() => ask($, { type: 'trouble', who, what: 'guarded' }));
    hasToldOfGuard = true;
    return;
  }
  const [all, usage] = [await messagesOf($, agentId), await $.session.usage()];
  // The reply has joined the history by now, and was no part of the request.
  const request = all.slice(
    0,
    all.findLastIndex(({ role }) => role === 'assistant'),
  );
  inBackground(async () => {
    const event = (history: Delta): ModEvent => ({
      type: 'call',
      who,
      history,
      usage,
      step,
      stopReason,
      ageMs: Date.now() - startedAt,
    });
    const { status } = await askWithHistory($, who, request, event);
    if (!agentId) $.ui.status(status);
    else if (stopReason === 'end_turn') sent.delete(`${who.sessionId} ${agentId}`);
  });
}

async function prepare($: Host, occasion: Occasion, deadline?: number): Promise<Answer> {
  const [who, usage, model] = [await whoIs($), await $.session.usage(), await $.session.model()];
  const event = (history: Delta): ModEvent => ({ type: 'prepare', who, history, usage, model, occasion });
  return askWithHistory($, who, await messagesOf($), event, deadline);
}

function cutLater($: Host, occasion: Occasion, ms: number): void {
  timer?.cancel();
  timer = isHeard ? $.clock.after(ms, () => inBackground(() => cut($, occasion))) : undefined;
}

async function cut($: Host, occasion: Occasion): Promise<void> {
  if (isTurnRunning) return;
  const { waitMs, stubs, reason } = await prepare($, occasion);
  if (isTurnRunning) return;
  if (waitMs) return cutLater($, occasion, waitMs);
  if (!stubs)
    return occasion === 'asked'
      ? $.ui.toast(`No checkpoint was made. ${reason ?? 'Plateau is not answering.'}`)
      : undefined;
  [wasAsked, ready] = [false, stubs];
  await $.command.run({ command: 'compact', args: OWN_COMPACTION });
  if (wasAsked) return;
  isHeard = false;
  hasToldOfGuard = true;
  await ask($, { type: 'trouble', who: await whoIs($), what: 'unanswered' });
}

async function compressed($: Host, block: ContentBlock, agentId: string | undefined): Promise<ContentBlock> {
  if (block.type === 'tool_use' && block.id) calls.set(block.id, block);
  const use = calls.get(block.tool_use_id ?? '');
  if (!use || !calls.delete(block.tool_use_id ?? '') || JSON.stringify(block).length < LEAST_RESULT_CHARACTERS)
    return block;
  const { text } = await ask(
    $,
    { type: 'result', who: await whoIs($, agentId), use, result: block },
    Date.now() + PATIENCE_MS.waitedFor,
  );
  return text === undefined ? block : { ...block, content: text };
}

export function register(on: On): void {
  on('classic.SessionStart', ($, e, next) => {
    isHeard = !hasToldOfGuard;
    if (e.prompt_cache_likely_expired) cutLater($, 'cold', SETTLE_MS);
    return next(e);
  });
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: COMMAND, description: 'Fold the history into a Plateau checkpoint now' });
    return next(e);
  });
  on('command.run', { command: COMMAND }, ($) => {
    cutLater($, 'asked', SETTLE_MS);
    const text = isHeard ? 'Making a checkpoint.' : 'The mod is idle here. `plateau doctor` says why.';
    return { text, isTextDisplayOnly: true };
  });
  on('turn.start', (_$, e, next) => {
    if (!e.agentId) {
      isTurnRunning = true;
      timer?.cancel();
    }
    return next(e);
  });
  on('turn.step', async function* ($, e, next) {
    const startedAt = Date.now();
    const result = yield* next(e);
    await reportCall($, e.agentId, result, startedAt).catch(() => {});
    $.session.waitUntil(queue);
    return result;
  });
  on('turn.complete', ($, e, next) => {
    if (!e.agentId) {
      isTurnRunning = false;
      cutLater($, 'cold', SETTLE_MS);
    }
    return next(e);
  });
  on('session.append', async ($, e, next) => {
    if (!isHeard) return next(e);
    const content = await Promise.all(e.message.content.map((block) => compressed($, block, e.agentId)));
    const isChanged = content.some((block, index) => block !== e.message.content[index]);
    return next(isChanged ? { ...e, message: { ...e.message, content } } : e);
  });
  on('session.compact', async ($, e, next) => {
    if (e.instructions === OWN_COMPACTION) {
      wasAsked = true;
      const messages = withStubs(e.messages, ready);
      return messages ? { messages } : { skip: 'Plateau made no checkpoint' };
    }
    if (e.trigger !== 'auto' || e.agentId || !isHeard) return next(e);
    const { stubs } = await prepare($, 'full', Date.now() + PATIENCE_MS.waitedFor);
    const messages = stubs && withStubs(e.messages, stubs);
    return messages ? { messages } : next(e);
    // A hook that throws would be followed by a paid summary.
  }).catch((_$, e, next) => (e.instructions === OWN_COMPACTION ? { skip: 'Plateau made no checkpoint' } : next(e)));
}
