// One conversation's life in the engine: plan a request, look at it while the reply is awaited, settle its account.
import type { CallRecord, Decision } from '../../../shared/calls.ts';
import { projects } from '../../../shared/strategies.ts';
import { NO_USAGE, promptTokens, type Usage } from '../../../shared/usage.ts';
import { digestOf, type History, tokensOf } from '../history/history.ts';
import { isThinking } from '../history/wire.ts';
import type { Work } from '../work.ts';
import { calibrated, estimate, type Observation } from '../cost/baseline.ts';
import { billedUsage } from '../cost/cache-model.ts';
import type { Head } from '../projection/head.ts';
import { namesLeftOutFile, type Refetch, refetchesIn, withPins } from '../projection/refetch.ts';
import { isPause } from '../strategy/lifetime.ts';
import { Cutter } from './cutter.ts';
import { Forms } from './forms.ts';
import type { ConversationMemory, ConversationRef } from './memory.ts';
import type { Plan, Request } from './plan.ts';
import { Planner } from './planner.ts';
import { Scales } from './scales.ts';
import { NEW_TALLY, readTally, TALLY_NOTE, type Tally } from './tally.ts';

export type Account = Pick<
  CallRecord,
  'estimates' | 'contextTokens' | 'baselineContextTokens' | 'compressedByRule' | 'refetch' | 'cacheMiss'
>;

export class Conversation {
  readonly ref: ConversationRef;
  readonly #memory: ConversationMemory;
  readonly #forms: Forms;
  readonly #tally: Tally;
  readonly #cutter: Cutter;
  readonly #planner: Planner;

  /** `history` is its first request's, by which a fork finds what it inherits. */
  constructor(ref: ConversationRef, memory: ConversationMemory, history: History) {
    this.ref = ref;
    this.#memory = memory;
    this.#forms = new Forms(memory, ref, history);
    const { parent } = this.#forms;
    const stored = readTally(memory.readNote(parent ?? ref, TALLY_NOTE));
    // A fork shares its parent's cache, but not its savings.
    this.#tally = parent ? { ...NEW_TALLY, last: stored.last, calibration: stored.calibration } : stored;
    this.#cutter = new Cutter((name) => memory.savedPath(ref.sessionId, name));
    this.#planner = new Planner(ref, memory, this.#forms, this.#tally, this.#cutter);
  }

  plan(request: Request): Work<Plan> {
    return this.#planner.plan(request);
  }

  unchanged(request: Request, decision: Decision): Plan {
    return this.#planner.unchanged(request, decision);
  }

  /** What in this plan the API has not yet been seen to accept. */
  untried({ request, layout, footprint }: Plan): 'checkpoint' | 'lifetime' | undefined {
    if (request.kind !== 'turn') return undefined;
    if (!this.#forms.wasAnswered(layout.form)) return 'checkpoint';
    return footprint.reach !== 'none' && this.#tally.last?.footprint.reach === 'none' ? 'lifetime' : undefined;
  }

  /** Takes back the plan's checkpoint, so that the form before it is in force again. */
  revoke({ layout: { checkpoint } }: Plan): void {
    if (checkpoint) this.#forms.note({ kind: 'revoked', anchor: checkpoint.anchor, data: { id: checkpoint.id } });
  }

  releaseWorld(): void {
    this.#cutter.release();
  }

  giveUpRestoring(): void {
    this.#tally.restoreRefused = true;
  }

  /** Whether the request holds thinking that Plateau has no record of. */
  sendsUnknownThinking({ layout }: Plan): boolean {
    return layout.tail.some(({ blocks }) =>
      blocks.some(({ entry }) => isThinking(entry.block) && !this.#forms.knowsThinking(entry)),
    );
  }

  /** Work that no request has to wait for. */
  *lookAhead(plan: Plan): Work<void> {
    if (!this.#mayRefetch(plan)) return;
    const { request } = plan;
    const head = this.#headActedOn(plan);
    const needsWorld = request.history.rounds.at(-1)?.calls.some((call) => namesLeftOutFile(call, head)) ?? false;
    yield* this.#cutter.catchUp(request, needsWorld);
  }

  #mayRefetch({ request, layout }: Plan): boolean {
    const hidesText = layout.checkpoint?.head !== undefined || Boolean(this.#tally.last?.layers.compression);
    return request.kind === 'turn' && (projects(request.policy.strategy) || hidesText);
  }

  /** On the call that makes a checkpoint, the agent was still acting on the one before. */
  #headActedOn({ cut, layout }: Plan): Head | undefined {
    return (cut ? this.#forms.checkpointById(this.#tally.last?.footprint.form ?? '') : layout.checkpoint)?.head;
  }

  #refetchesIn(plan: Plan): Refetch[] {
    if (!this.#mayRefetch(plan)) return [];
    const { request } = plan;
    const savedFolder = this.#cutter.pathOf('x').slice(0, -1);
    return refetchesIn(request.history, this.#headActedOn(plan), () => this.#cutter.settledWorld(request), savedFolder);
  }

  /** What the cache model expects the plan to be billed, with the refetches that its checkpoint is likely to cause. */
  expected(plan: Plan, output: number): { usage: Usage; refetches: Usage } {
    const scales = new Scales(plan.request, this.#tally);
    return {
      usage: scales.usage(plan.footprint, plan.startsWith.key, !plan.cut, output),
      refetches: plan.cut ? scales.refetchUsage(plan.footprint, this.#tally.world.refetches) : NO_USAGE,
    };
  }

  /** For a call that the API answered. Nothing is stored until `store`. */
  settle(plan: Plan, usage: Usage): Account {
    const { request, layout } = plan;
    const tally = this.#tally;
    const scales = new Scales(request, tally);
    const refetches = this.#refetchesIn(plan);
    const seen = observationOf(plan, usage, refetches, scales, tally);
    const { estimates, arms, cacheMiss } = estimate(seen);
    const { footprint } = seen;
    if (request.kind === 'turn') {
      const { last } = tally;
      if (last && seen.extends && last.footprint.form === layout.form && last.footprint.scope === footprint.scope) {
        tally.calibration = calibrated(
          tally.calibration,
          footprint.tokens - last.footprint.tokens,
          layout.tokens - last.sentEstimate,
        );
      }
      if (last && isPause(request.at - last.footprint.at)) tally.pauses++;
      // Pins are by round, and a history that does not go on from the last one numbers its rounds anew.
      tally.pins = withPins(seen.extends ? tally.pins : [], refetches, request.history.rounds.length - 1);
      tally.restoreRefused &&= seen.extends;
      tally.calls++;
      tally.rent = seen.extends && last?.footprint.form === layout.form ? tally.rent + plan.rent : 0;
      tally.spent += scales.dollars(usage);
      tally.saved += scales.dollars(estimates.direct) - scales.dollars(usage);
      const { layers } = seen;
      tally.last = {
        model: request.envelope.model,
        footprint,
        arms,
        layers,
        output: usage.output,
        sentEstimate: layout.tokens,
        clientEstimate: tokensOf(request.history),
      };
    } else if (tally.last?.footprint.form === layout.form && seen.extends && !cacheMiss && usage.cacheRead > 0) {
      // A side question keeps the cache warm, for a direct client as much as for this one.
      tally.last = { ...tally.last, footprint: { ...tally.last.footprint, at: request.at } };
    }
    return {
      estimates: { ...estimates, restore: layout.checkpoint?.head ? restoreUsage(seen, arms.compressed) : undefined },
      contextTokens: footprint.tokens,
      baselineContextTokens: Math.round(arms.direct),
      compressedByRule: Object.fromEntries(
        Object.entries(plan.compressedByRule).map(([rule, tokens]) => [rule, Math.round(tokens * scales.scale)]),
      ),
      refetch: refetches.length > 0,
      cacheMiss,
    };
  }

  /** Remembers under which form the reply's thinking was produced, and the running figures. */
  store({ request, layout, footprint }: Plan, signatures: readonly string[]): void {
    const data = { form: layout.form, signatures: signatures.map(digestOf) };
    if (request.kind === 'turn') this.#forms.note({ kind: 'reply', anchor: footprint.anchor, data });
    this.#memory.writeNote(this.ref, TALLY_NOTE, JSON.stringify(this.#tally));
  }
}

function observationOf(
  plan: Plan,
  usage: Usage,
  refetches: readonly Refetch[],
  scales: Scales,
  { last }: Tally,
): Observation {
  const { request, layout } = plan;
  const { history } = request;
  const tokens = promptTokens(usage);
  const before = scales.extends ? last : undefined;
  const newest = history.rounds.at(-1);
  const refetched = refetches.reduce((sum, { call }) => sum + call.use.tokens + (call.result?.tokens ?? 0), 0);
  const compressedAway = Object.values(plan.compressedByRule).reduce((sum, each) => sum + each, 0);
  const stableTokens = Math.max(0, tokens - scales.scale * (layout.tokens - layout.stableTokens));
  return {
    footprint: {
      ...plan.footprint,
      tokens,
      stableTokens,
      preambleTokens: Math.max(0, tokens - scales.scale * layout.tokens),
    },
    usage,
    last,
    extends: scales.extends,
    layers: {
      compression: Boolean(before?.layers.compression) || layout.tail.some((turn) => turn.rewritten),
      lifetime: plan.footprint.reach !== 'none',
      projection: layout.checkpoint !== undefined,
    },
    hidden: scales.scale * (tokensOf(history) - layout.tokens),
    added: scales.scale * (before ? tokensOf(history) - before.clientEstimate : (newest?.tokens ?? 0)),
    compressedAway: scales.scale * compressedAway,
    refetched: scales.scale * refetched,
    detour: refetches.length > 0 && refetches.length === newest?.calls.length,
    compactsAt: request.windows.compactsAt,
  };
}

/** The full history written once, less the read of the projected one that it replaces. */
function restoreUsage({ footprint }: Observation, fullTokens: number): Usage {
  const usage = billedUsage(
    { ...footprint, tokens: Math.max(fullTokens, footprint.tokens), stableTokens: 0 },
    footprint.preambleTokens,
    0,
  );
  const projected = billedUsage(footprint, footprint.tokens, 0);
  return { ...usage, input: usage.input - projected.input, cacheRead: usage.cacheRead - projected.cacheRead };
}
