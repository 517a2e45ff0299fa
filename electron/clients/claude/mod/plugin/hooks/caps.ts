// Carries out the user's caps: asks the service at each turn's first call and at each subagent's launch.
// Whatever goes wrong here, the call or the launch goes on as the client asked for it.
import type { CapAnswer, CapEvent, Spawn } from './caps-protocol.ts';
import type { Host, On, SpawnEvent, StepEvent } from './host.ts';
import { callRoute, reviveService, settingsOf, soon } from './service.ts';
import { whoIs } from './session.ts';
import { standing } from './standing.ts';
import { showStatus } from './status.ts';

const COMMAND = 'plateau-uncap';
const LIFTS = { '': 'next-prompt', session: 'session', off: null } as const;
const LIFTED = {
  '': 'The caps are lifted for your next prompt.',
  session: `The caps are lifted for this session. /${COMMAND} off puts them back.`,
  off: 'The caps hold again from your next prompt.',
};
const EDITING_TOOLS = ['Edit', 'Write', 'NotebookEdit'];
/** A prompt from any of these is the user's own. Any other, such as a subagent's report, carries on the one before. */
const TYPED_ORIGINS = ['composer', 'bridge', 'sdk', 'channel', 'scheduled-trigger'];
/** For a service that is busy or has to start, where a cap is set: a missed answer would leave a whole turn uncapped. */
const PATIENCE_MS = 9000;

type FirstTurn = Extract<CapEvent, { type: 'turn' }>['launch'];

let isNextTurnTyped = true;
/** By subagent, until its first call. */
const launches = new Map<string, FirstTurn>();
/** By subagent, and under undefined for the main thread. An answer holds for as long as `asked` stays the same. */
const turns = new Map<string | undefined, { asked: string; answer?: CapAnswer; failedEdits: number }>();

export function applyCaps(on: On): void {
  on('session.start', {}, async ($, e, next) => {
    const description = "Lift Plateau's caps for the next prompt, or for the session";
    await $.command.register({ name: COMMAND, description, argumentHint: '[session|off]' });
    return next(e);
  });
  on('command.run', { command: COMMAND }, async ($, e) => ({ text: await lift($, e.args), isTextDisplayOnly: true }));
  on('prompt.submit', {}, (_$, e, next) => {
    isNextTurnTyped = TYPED_ORIGINS.includes(e.origin.kind);
    return next(e);
  });
  on('agent.spawn', {}, async ($, e, next) => {
    if (e.resume) return next(e);
    const { model, launch } = await askAboutSpawn($, e).catch((): CapAnswer => ({}));
    const started = await next(model ? { ...e, model } : e);
    const ruling = { outcome: null, isInTrial: false, ...launch };
    if (started.agentId) launches.set(started.agentId, { ...ruling, agentType: e.subagentType, isFork: e.fork });
    return started;
  });
  on('turn.step', {}, async function* ($, e, next) {
    const effort = await effortFor($, e).catch(() => undefined);
    return yield* next(effort ? { ...e, effort } : e);
  });
  on('tool.call', { tool: EDITING_TOOLS }, async (_$, e, next) => {
    const result = await next(e);
    const turn = turns.get(e.agentId);
    if (turn && result.isError) turn.failedEdits++;
    return result;
  });
  on('turn.complete', {}, async ($, e, next) => {
    await reportEnd($, e.agentId, e.isAborted).catch(() => {});
    return next(e);
  });
}

/** Undefined where the service gave no answer. */
async function askAboutCaps($: Host, event: CapEvent): Promise<CapAnswer | undefined> {
  if (!standing.isHeard) return undefined;
  const isCapSet = await $.fs.exists((await settingsOf($)).capsMarker);
  const deadline = isCapSet ? Date.now() + PATIENCE_MS : soon();
  let answer = await callRoute<CapAnswer>($, 'caps.ask', event, deadline);
  // A failure before the deadline means that the service is stopped.
  if (!answer && isCapSet && Date.now() < deadline) {
    await waitForService($, deadline - Date.now());
    answer = await callRoute<CapAnswer>($, 'caps.ask', event, Math.max(deadline, soon()));
  }
  showStatus($, 'caps', isCapSet && !answer ? 'no cap holds: Plateau is not answering' : answer?.status);
  return answer;
}

function waitForService($: Host, ms: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = $.clock.after(ms, resolve);
    void reviveService($).then(() => {
      timer.cancel();
      resolve();
    });
  });
}

async function effortFor($: Host, { agentId, turnId, model, effort }: StepEvent): Promise<string | undefined> {
  const [asked, known] = [`${turnId} ${model} ${effort}`, turns.get(agentId)];
  if (known?.asked === asked) return known.answer?.effort;
  const [who, effortCostsCache] = [await whoIs($, agentId), await sendsEffortAsParameter($)];
  const [isTyped, launch] = [!agentId && isNextTurnTyped, launches.get(agentId ?? '')];
  if (agentId) launches.delete(agentId);
  else isNextTurnTyped = false;
  const demand = { model, effort: effort === undefined ? null : String(effort) };
  const answer = await askAboutCaps($, { type: 'turn', who, ...demand, isTyped, effortCostsCache, launch });
  turns.set(agentId, { asked, answer, failedEdits: known?.failedEdits ?? 0 });
  return answer?.effort;
}

/** With any of these set, the client has no way to change an effort and keep the cache. */
async function sendsEffortAsParameter($: Host): Promise<boolean> {
  const values = [
    await $.env.get('CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS'),
    await $.env.get('CLAUDE_CODE_USE_BEDROCK'),
    await $.env.get('CLAUDE_CODE_USE_VERTEX'),
    await $.env.get('CLAUDE_CODE_USE_FOUNDRY'),
  ];
  return values.some(isOn);
}

function isOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value?.trim() ?? '');
}

async function askAboutSpawn($: Host, e: SpawnEvent): Promise<CapAnswer> {
  const isForced = isOn(await $.env.get('CLAUDE_CODE_SUBAGENT_MODEL_FORCE'));
  const spawn: Spawn = {
    agentType: e.subagentType,
    definedBy: e.provider.plugin,
    hasModel: e.model !== undefined || e.fork || e.isTeammate === true || isForced,
    parentModel: e.parentModel,
    defaultModel: (await $.env.get('CLAUDE_CODE_SUBAGENT_MODEL')) || undefined,
  };
  return (await askAboutCaps($, { type: 'spawn', who: await whoIs($), spawn })) ?? {};
}

async function reportEnd($: Host, agentId: string | undefined, isInterrupted: boolean): Promise<void> {
  const turn = turns.get(agentId);
  if (!turn || !turns.delete(agentId) || !standing.isHeard) return;
  const end = { failedEdits: turn.failedEdits, isInterrupted, wasAnswered: turn.answer !== undefined };
  const event: CapEvent = { type: 'end', who: await whoIs($, agentId), ...end };
  // Not in the background: the next turn's start must not overtake it.
  await callRoute($, 'caps.ask', event, soon());
}

async function lift($: Host, typed: string): Promise<string> {
  const word = typed.trim();
  if (word !== '' && word !== 'session' && word !== 'off') return `Use /${COMMAND} alone, or with "session" or "off".`;
  const answer = await askAboutCaps($, { type: 'lift', who: await whoIs($), lift: LIFTS[word] });
  if (!answer) return 'Plateau is not answering, so no cap holds. `plateau doctor` says why.';
  return word === 'off' || answer.status ? LIFTED[word] : 'No cap is set here. `plateau cap` sets one.';
}
