// Gathers one conversation's entries into the API calls that it made.
import { promptTokens, type Usage } from '../../../../shared/usage.ts';
import { type Block, isThinking, type Message } from '../../../core/history/wire.ts';
import type { TranscriptCall } from '../../interfaces/transcripts.ts';
import type { Entry } from './entries.ts';
import { typedPrompt } from './prompts.ts';

interface Pending {
  blocks: Block[];
  systemNotices: string[];
  prompt: string | null;
  fresh: boolean;
}

type Draft = Omit<TranscriptCall, 'keys' | 'kind' | 'input' | 'prompt' | 'fresh'> &
  Pick<Reply, 'id' | 'requestId' | 'recordId'> & { pending: Pending };
type Reply = Entry & { kind: 'reply' };

/** The API's message ids are random, and longer than this. A relay's may be a count, which every session starts anew. */
const LEAST_RANDOM_ID = 20;

const nothingPending = (fresh = false): Pending => ({ blocks: [], systemNotices: [], prompt: null, fresh });

export class Thread {
  readonly #drafts: Draft[] = [];
  /** By message id, which a relay may repeat or leave out. */
  readonly #draftsById = new Map<string, Draft[]>();
  #hasInputSinceReply = false;
  readonly #blockIds = new Set<string>();
  #pending = nothingPending();
  #rendersNotices = false;
  #clock = 0;

  /** `at` is NaN where the record has no time. */
  add(entry: Entry, at: number): void {
    if (entry.kind === 'reply') return this.#addReply(entry, at);
    if (entry.kind === 'compacted') this.#pending = nothingPending(true);
    else if (entry.kind === 'notice') this.#addNotice(entry);
    else this.#addUser(entry, at);
  }

  /** Every call's input answers the previous reply's tool calls, and nothing else, whatever the file held. */
  calls(): TranscriptCall[] {
    let previous: Block[] = [];
    return this.#drafts.map((draft) => {
      const { pending, id: _id, requestId: _requestId, recordId: _recordId, ...call } = draft;
      const input = inputOf(pending, pending.fresh ? [] : previous, call.model);
      previous = call.reply.every(isThinking) ? [...call.reply, { type: 'text', text: '(no reply)' }] : call.reply;
      return {
        ...call,
        keys: this.#keysOf(draft),
        kind: 'turn',
        input,
        reply: previous,
        prompt: pending.prompt,
        fresh: pending.fresh,
      };
    });
  }

  /** One by its size, for a relay that repeats ids, and one by its ids alone, for a copy whose usage differs. */
  #keysOf({ id, recordId, usage, at }: Draft): TranscriptCall['keys'] {
    const isUnique = id !== '' && this.#draftsById.get(id)?.length === 1;
    const time = isUnique ? [] : [at];
    const bySize = [id, promptTokens(usage), ...time].join(' ');
    if (isUnique && id.length >= LEAST_RANDOM_ID) return [bySize, id];
    return recordId ? [bySize, [id, recordId, ...time].join('\n')] : [bySize];
  }

  #addUser({ blocks, isMeta, isSummary }: Entry & { kind: 'user' }, at: number): void {
    this.#hasInputSinceReply = true;
    // Early clients wrote the summary with no boundary before it.
    if (isSummary && !this.#pending.fresh) this.#pending = nothingPending(true);
    for (const block of blocks) this.#pending.blocks.push(block);
    if (!isMeta && !isSummary) this.#pending.prompt = typedPrompt(blocks) ?? this.#pending.prompt;
    // A request leaves when its last input is ready. The reply's own time is later by however long the model took.
    if (at > this.#clock) this.#clock = at;
  }

  #addNotice({ text, role, rendered }: Entry & { kind: 'notice' }): void {
    // A client that stores its wording does so for every notice that it sends.
    this.#rendersNotices ||= rendered;
    if (this.#rendersNotices && !rendered) return;
    if (role === 'system') this.#pending.systemNotices.push(text);
    else this.#pending.blocks.push({ type: 'text', text });
  }

  /** A reply is spread over one record a block, and results of its first calls may lie between them. */
  #draftContinuedBy({ id, requestId, bill }: Reply): Draft | undefined {
    const namesakes = this.#draftsById.get(id) ?? [];
    const last = namesakes.at(-1);
    if (!last) return undefined;
    if (requestId && last.requestId && requestId !== last.requestId) return undefined;
    if (last === this.#drafts.at(-1) && !this.#hasInputSinceReply) return last;
    // Each call of a conversation sends a prompt of another size. Where a size is missing, only an id can tell.
    const sizes = [promptTokens(bill.usage), promptTokens(last.usage)];
    const isSame = sizes.includes(0) ? id !== '' : sizes[0] === sizes[1];
    return isSame ? last : undefined;
  }

  #addReply(reply: Reply, at: number): void {
    const { id, requestId, recordId, model, blocks, bill } = reply;
    let draft = this.#draftContinuedBy(reply);
    this.#hasInputSinceReply = false;
    if (!draft) {
      this.#clock ||= at || 0;
      draft = { id, requestId, recordId, at: this.#clock, model, reply: [], ...bill, pending: this.#pending };
      this.#drafts.push(draft);
      this.#draftsById.set(id, [...(this.#draftsById.get(id) ?? []).slice(-1), draft]);
      this.#pending = nothingPending();
    }
    draft.usage = largest(draft.usage, bill.usage);
    draft.priceFactor = Math.max(draft.priceFactor, bill.priceFactor);
    draft.webSearches = bill.webSearches ?? draft.webSearches;
    if (bill.extraUsage.length > 0) draft.extraUsage = bill.extraUsage;
    for (const block of blocks) {
      if (block.type === 'thinking')
        draft.reply.push(this.#uniquelySigned(block, `${id || this.#drafts.length}.${draft.reply.length}`));
      else if (block.type !== 'tool_use' || this.#isNew(`call ${block.id}`)) draft.reply.push(block);
    }
  }

  /** The engine tells thinking blocks apart by signature, and scrubbed transcripts blank or repeat them. */
  #uniquelySigned(block: Block, place: string): Block {
    return block.signature && this.#isNew(block.signature) ? block : { ...block, signature: place + block.signature };
  }

  #isNew(id: string): boolean {
    return this.#blockIds.size < this.#blockIds.add(id).size;
  }
}

/** Early records of a reply can hold the counts from the start of its stream. */
function largest(a: Usage, b: Usage): Usage {
  const cacheWrite1h = Math.max(a.cacheWrite1h, b.cacheWrite1h);
  return {
    input: Math.max(a.input, b.input),
    cacheRead: Math.max(a.cacheRead, b.cacheRead),
    cacheWrite5m: Math.max(a.cacheWrite5m + a.cacheWrite1h, b.cacheWrite5m + b.cacheWrite1h) - cacheWrite1h,
    cacheWrite1h,
    output: Math.max(a.output, b.output),
  };
}

const TAKES_SYSTEM_MESSAGES = /^claude-([a-z]+-[5-9]|opus-4-8)/;

function inputOf({ blocks, systemNotices }: Pending, previousReply: Block[], model: string): Message[] {
  const results = new Map(blocks.filter(isResult).map((block) => [block.tool_use_id, block]));
  const answers = previousReply
    .filter((block) => block.type === 'tool_use')
    .map(
      ({ id }) => results.get(id) ?? { type: 'tool_result', tool_use_id: id, content: 'Interrupted', is_error: true },
    );
  const content = [...answers, ...blocks.filter((block) => !isResult(block))];
  if (content.length === 0) content.push({ type: 'text', text: 'Continue.' });

  if (systemNotices.length === 0 || !TAKES_SYSTEM_MESSAGES.test(model)) {
    return [{ role: 'user', content: [...content, ...systemNotices.map((text) => ({ type: 'text', text }))] }];
  }
  const text = systemNotices.map((notice) => notice.replace(/^<system-reminder>\n|\n<\/system-reminder>$/g, ''));
  return [
    { role: 'user', content },
    { role: 'system', content: [{ type: 'text', text: text.join('\n\n') }] },
  ];
}

function isResult(block: Block): boolean {
  return block.type === 'tool_result';
}
