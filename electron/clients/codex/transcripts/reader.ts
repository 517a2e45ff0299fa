// Reads one rollout, of any version of Codex. No field of a record is trusted to have its usual type.
import { basename } from 'node:path';
import { isRecord } from '../../../core/history/wire.ts';
import { effortAt, type Traits } from '../../../core/use/traits.ts';
import { objectIn, stringIn } from '../../http/values.ts';
import {
  type Recording,
  TRANSCRIPT_SUFFIX,
  type TranscriptReader,
  type TranscriptRecord,
} from '../../interfaces/transcripts.ts';
import { priceFactorOf } from '../wire/reply.ts';
import { type Identity, identityOf } from './identity.ts';
import { type Report, reportIn } from './report.ts';
import { replayTermsFor } from './terms.ts';
import { Thread } from './thread.ts';
import { traitsOf } from './traits.ts';

type Payload = Record<string, unknown>;

/** A fork opens with copies of its parent's records, all dated at its own start. */
const COPIED_WITHIN_MS = 1500;
/** A shorter id of a turn is a count, which every thread starts anew. */
const LEAST_RANDOM_ID = 20;
const UNCOUNTED = 'a report of tokens in an unknown form, which is not counted';

export class RolloutReader implements TranscriptReader {
  readonly #fileName: string;
  readonly #thread = new Thread();
  #identity: Identity;
  #startedAt: number | undefined;
  /** The first thread of the line of forks that this one belongs to. */
  #ancestor: string;
  #instructions = '';
  #project: string | undefined;
  #turn: string | undefined;
  #model = 'unknown';
  #tier: unknown;
  #isReviewed = false;
  readonly #efforts: Pick<Traits, 'effort' | 'effortChanges'> = { effort: null, effortChanges: [] };
  readonly #reportsSeen = new Set<string>();
  /** The last call that a `token_usage_record` reported, until its `token_count` follows. */
  #announced: { report: Report; keys: string[] } | undefined;

  constructor(path: string) {
    this.#fileName = basename(path).replace(TRANSCRIPT_SUFFIX, '');
    this.#identity = identityOf({}, this.#fileName);
    this.#ancestor = this.#identity.threadId;
  }

  add({ type, payload, timestamp }: TranscriptRecord): string | undefined {
    if (!isRecord(payload)) return undefined;
    const at = Date.parse(stringIn(timestamp) ?? '');
    if (type === 'session_meta') this.#addMeta(payload, at);
    else if (type === 'turn_context') this.#addSettings(payload, at);
    else if (type === 'response_item') this.#thread.addItem(payload, at);
    else if (type === 'compacted') this.#thread.compact(historyAfter(payload), at);
    else if (type === 'token_usage_record') return this.#addUsageRecord(payload, at);
    else if (type === 'event_msg') return this.#addEvent(payload, at);
    return undefined;
  }

  recordings(): Recording[] {
    const { sessionId, conversationId, agentType, isChore } = this.#identity;
    const calls = this.#thread.calls(isChore);
    const shown = traitsOf(calls, this.#thread.opening(), this.#instructions);
    const traits = { ...shown, ...this.#efforts, agentType };
    const terms = replayTermsFor(traits.toolsCalled, this.#isReviewed);
    return [{ client: 'codex', sessionId, conversationId, project: this.#project ?? null, calls, traits, terms }];
  }

  /** The first is the thread's own. A fork goes on with its parent's, and so on back. */
  #addMeta(meta: Payload, at: number): void {
    const identity = identityOf(meta, this.#fileName);
    if (this.#reportsSeen.size === 0) this.#ancestor = identity.origin ?? identity.threadId;
    if (this.#startedAt !== undefined) return;
    this.#startedAt = at;
    this.#identity = identity;
    this.#project = stringIn(meta.cwd);
    this.#instructions = stringIn(objectIn(meta.base_instructions).text) ?? '';
  }

  #addSettings(settings: Payload, at: number): void {
    this.#turn = stringIn(settings.turn_id) ?? this.#turn;
    this.#model = stringIn(settings.model) ?? this.#model;
    this.#project ??= stringIn(settings.cwd);
    this.#isReviewed ||= (settings.approvals_reviewer ?? 'user') !== 'user';
    const effort = stringIn(settings.effort);
    if (effort === undefined || effort === effortAt(this.#efforts, Infinity)) return;
    if (this.#efforts.effort === null) this.#efforts.effort = effort;
    else this.#efforts.effortChanges.push({ at: at || 0, effort });
  }

  #addEvent(event: Payload, at: number): string | undefined {
    if (event.type === 'token_count' && event.info) return this.#addTokenCount(objectIn(event.info), at);
    if (event.type === 'thread_settings_applied') this.#tier = objectIn(event.thread_settings).service_tier;
    if (event.type === 'task_started') {
      this.#turn = stringIn(event.turn_id);
      this.#thread.startTurn(at);
    }
    return undefined;
  }

  /** Newer clients write one for every call. It is the only report of a compaction's. */
  #addUsageRecord(record: Payload, at: number): string | undefined {
    const report = reportIn(record.usage, record.thread_token_usage);
    if (!report) return UNCOUNTED;
    const stamp = `${report.stamp} ${stringIn(record.response_id)}`;
    if (!this.#isNew(stamp)) return undefined;
    this.#announced = { report, keys: this.#addCall(report, stamp, at, stringIn(record.model)) };
    return undefined;
  }

  /** Codex sends one again whenever a limit's meter moves, and one with no input after a compaction. */
  #addTokenCount(info: Payload, at: number): string | undefined {
    const report = reportIn(info.last_token_usage, info.total_token_usage);
    if (!report) return UNCOUNTED;
    // A fork starts with its parent's last report, and may send that again before it has made a call.
    const isLeftOver = this.#identity.origin && this.#reportsSeen.size === 0 && !this.#thread.isReplying;
    if (!this.#isNew(report.stamp) || report.isEmpty || (isLeftOver && !report.isFirst)) return undefined;
    if (report.size === this.#announced?.report.size) this.#announced.keys.push(this.#keyOf(report.stamp));
    else this.#addCall(report, report.stamp, at);
    this.#announced = undefined;
    return undefined;
  }

  /** Gives the call's keys. */
  #addCall({ usage }: Report, stamp: string, at: number, model = this.#model): string[] {
    const keys: [string] = [this.#keyOf(stamp)];
    const isCopy = this.#identity.origin !== undefined && at - (this.#startedAt ?? NaN) < COPIED_WITHIN_MS;
    this.#thread.endCall({ keys, model, usage, priceFactor: priceFactorOf(this.#tier), isCopy }, at);
    return keys;
  }

  /** Two threads can report the same counts, but a copy also keeps the id of its turn. */
  #keyOf(stamp: string): string {
    return `${this.#turn && this.#turn.length >= LEAST_RANDOM_ID ? this.#turn : this.#ancestor} ${stamp}`;
  }

  #isNew(stamp: string): boolean {
    return this.#reportsSeen.size < this.#reportsSeen.add(stamp).size;
  }
}

/** Early clients kept only the summary's text. */
function historyAfter({ replacement_history: items, message }: Payload): Payload[] {
  if (Array.isArray(items)) return items.filter(isRecord);
  return [{ type: 'message', role: 'developer', content: stringIn(message) ?? '' }];
}
