// Gathers a rollout's items into the API calls that it made. A call is a run of the model's items and a report of tokens.
import { type Block, blocksOf, type Message, textOf } from '../../../core/history/wire.ts';
import { objectIn } from '../../http/values.ts';
import type { TranscriptCall } from '../../interfaces/transcripts.ts';
import { codexDialect } from '../dialect/index.ts';
import { messagesOf } from '../wire/items.ts';
import { type Item, preambleLength } from '../wire/request.ts';

type Bill = Pick<TranscriptCall, 'keys' | 'model' | 'usage' | 'priceFactor' | 'isCopy'>;

interface Draft extends Bill, Pick<TranscriptCall, 'at' | 'kind' | 'fresh'> {
  input: Item[];
  reply: Item[];
}

const isCall = ({ type }: Item): boolean => type === 'function_call' || type === 'custom_tool_call';
const isFromModel = ({ type, role }: Item): boolean =>
  role === 'assistant' || type === 'reasoning' || (typeof type === 'string' && type.endsWith('_call'));

export class Thread {
  readonly #drafts: Draft[] = [];
  #input: Item[] = [];
  #reply: Item[] = [];
  /** Tools start while the model still writes, so their outputs can come before the call's report. */
  #nextInput: Item[] = [];
  #fresh = false;
  /** When the newest input was ready, and when the request now being answered left. */
  #readyAt = 0;
  #sentAt = 0;

  get isReplying(): boolean {
    return this.#reply.length > 0;
  }

  /** `at` is NaN where the record has no time. */
  addItem(item: Item, at: number): void {
    if (isFromModel(item)) {
      if (!this.isReplying) this.#sentAt = this.#readyAt || at || 0;
      this.#reply.push(item);
    } else {
      (this.isReplying ? this.#nextInput : this.#input).push(item);
      this.#tick(at);
    }
  }

  /** A reply with no report was interrupted, or came with a fork. It is history, and no call. */
  startTurn(at: number): void {
    const history = [...this.#input, ...this.#reply, ...this.#nextInput];
    [this.#input, this.#reply, this.#nextInput] = [history, [], []];
    this.#tick(at);
  }

  compact(history: Item[], at: number): void {
    const last = this.#drafts.at(-1);
    if (last?.kind === 'side') last.kind = 'compaction';
    [this.#input, this.#reply, this.#nextInput, this.#fresh] = [history, [], [], true];
    this.#tick(at);
  }

  endCall(bill: Bill, at: number): void {
    if (!this.isReplying) {
      this.#drafts.push({ ...bill, at: this.#readyAt || at || 0, kind: 'side', input: [], reply: [], fresh: false });
      return;
    }
    const [input, reply] = [this.#input, this.#reply];
    this.#drafts.push({ ...bill, at: this.#sentAt, kind: 'turn', input, reply, fresh: this.#fresh });
    [this.#input, this.#reply, this.#nextInput, this.#fresh] = [this.#nextInput, [], [], false];
  }

  /** The items of the first request. */
  opening(): readonly Item[] {
    return this.#drafts.find(({ kind }) => kind === 'turn')?.input ?? [];
  }

  /** With `areSideCalls`, none is given a history. */
  calls(areSideCalls: boolean): TranscriptCall[] {
    let previous: Item[] = [];
    const signatures = new Set<string>();
    return this.#drafts.map(({ input, reply, ...draft }, index): TranscriptCall => {
      const call = { ...draft, extraUsage: [], webSearches: searchesIn(reply), input: [], reply: [], prompt: null };
      if (areSideCalls) return { ...call, kind: 'side' };
      if (draft.kind !== 'turn') return call;
      const isOpening = draft.fresh || previous.length === 0;
      const [before, added] = isOpening ? [[], input.slice(preambleLength(input))] : [previous, input];
      // An output is translated by the call that it answers, so the reply before has to be in view.
      const messages = messagesOf([...withEveryOutput(before, added), ...reply]).slice(before.length);
      const sent = messages.slice(0, -reply.length);
      const blocks = messages.slice(-reply.length).flatMap(({ content }) => blocksOf(content));
      previous = reply;
      return {
        ...call,
        input: sent,
        reply: blocks.map((block, place) => uniquelySigned(block, `${index}.${place}`, signatures)),
        prompt: promptAmong(sent),
      };
    });
  }

  #tick(at: number): void {
    if (at > this.#readyAt) this.#readyAt = at;
  }
}

/** Both lists as one. Before it sends them, Codex answers each call that was left with no output. */
function withEveryOutput(reply: readonly Item[], added: readonly Item[]): Item[] {
  const answered = new Set(added.filter((item) => !isCall(item)).map(({ call_id: id }) => id));
  const missing = (item: Item): Item[] =>
    isCall(item) && !answered.has(item.call_id)
      ? [{ type: `${String(item.type)}_output`, call_id: item.call_id, output: 'aborted' }]
      : [];
  return [...reply, ...reply.flatMap(missing), ...added.flatMap((item) => [item, ...missing(item)])];
}

/** The engine tells reasoning apart by its ciphertext, which a scrubbed rollout blanks or repeats. */
function uniquelySigned(block: Block, place: string, seen: Set<string>): Block {
  if (block.signature === undefined || seen.size < seen.add(block.signature).size) return block;
  return { ...block, signature: place + block.signature };
}

/** Only what follows the last reply: a fork's first request also holds its parent's prompts. */
function promptAmong(messages: readonly Message[]): string | null {
  const typed = messages
    .slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
    .findLast(({ role, content }) => role === 'user' && blocksOf(content).some(({ type }) => type === 'text'));
  const texts = blocksOf(typed?.content).flatMap((block) =>
    block.type === 'text' ? (codexDialect.promptIn(textOf(block)) ?? []) : [],
  );
  return texts.join('\n') || null;
}

/** Opening a page is no search, and is not billed as one. */
function searchesIn(reply: readonly Item[]): number | undefined {
  const isSearch = ({ type, action }: Item): boolean =>
    type === 'web_search_call' && objectIn(action).type === 'search';
  return reply.filter(isSearch).length || undefined;
}
