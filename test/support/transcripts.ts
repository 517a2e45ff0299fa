// Writes transcripts in Claude Code's format, record by record.

interface Options {
  sessionId?: string;
  cwd?: string;
  model?: string;
  /** Laid over every record. */
  fields?: object;
}

const START = Date.UTC(2026, 5, 1, 9);

export class TranscriptWriter {
  readonly records: Record<string, any>[] = [];
  #options: Required<Options>;
  #context = 20_000;
  #cached = 0;
  #seconds = 0;

  constructor(options: Options = {}) {
    this.#options = { sessionId: 'session-1', cwd: '/work/shop', model: 'claude-opus-5-6', fields: {}, ...options };
  }

  add(record: object) {
    const { sessionId, cwd, fields } = this.#options;
    const timestamp = new Date(START + 1000 * this.#seconds++).toISOString();
    const parentUuid = this.records.at(-1)?.uuid ?? null;
    this.records.push({ uuid: this.#nextId('record'), parentUuid, sessionId, cwd, timestamp, ...fields, ...record });
    return this;
  }

  user(content: unknown, fields: object = {}) {
    this.#context += Math.round(JSON.stringify(content).length * 0.42);
    return this.add({ type: 'user', message: { role: 'user', content }, ...fields });
  }

  /** One record a block, each with the whole usage, as the client writes them. */
  reply(...blocks: object[]) {
    const usage = {
      input_tokens: 2,
      cache_read_input_tokens: this.#cached,
      cache_creation_input_tokens: this.#context - this.#cached,
      output_tokens: 100,
    };
    const message = { id: this.#nextId('msg'), role: 'assistant', model: this.#options.model, usage };
    for (const block of blocks) this.add({ type: 'assistant', message: { ...message, content: [block] } });
    this.#cached = this.#context;
    this.#context += 100;
    return this;
  }

  /** A prompt that takes `calls` calls: commands with `outputLines` lines of output each, then an answer. */
  prompt(text: string, calls = 1, outputLines = 1) {
    this.user(text);
    for (let call = 1; call < calls; call++) {
      const id = this.#nextId('toolu');
      const lines = Array.from(
        { length: outputLines },
        (_, line) => `${line} of ${call}: a row of the report, ${(line * call * 7919) % 10_007}`,
      );
      this.reply({ type: 'tool_use', id, name: 'Bash', input: { command: `cat part${call}.txt` } });
      this.user([{ type: 'tool_result', tool_use_id: id, content: lines.join('\n') }]);
    }
    return this.reply({ type: 'text', text: 'Done.' });
  }

  /** Long enough for the cache to expire. */
  pause() {
    this.#seconds += 2 * 3600;
    return this.loseCache();
  }

  /** The next call finds nothing in the cache. */
  loseCache() {
    this.#cached = 0;
    return this;
  }

  /** What follows belongs to a new session, whose file starts with a copy of this one's records. */
  fork(sessionId: string) {
    this.#options.sessionId = sessionId;
    return this;
  }

  text() {
    return this.records.map((record) => `${JSON.stringify(record)}\n`).join('');
  }

  #nextId(kind: string) {
    return `${kind}_${this.#options.sessionId}_${Object.values(this.#options.fields).join('')}_${this.records.length}`;
  }
}

/** Enough sessions for advice, as files for a configuration folder. */
export function pastWork({ sessions = 6, ...options }: Options & { sessions?: number } = {}) {
  const entries = Array.from({ length: sessions }, (_, index) => {
    const writer = new TranscriptWriter({ ...options, sessionId: `past-${index}` });
    return [`projects/shop/past-${index}.jsonl`, writer.prompt('Survey the shop', 16, 40).text()];
  });
  return Object.fromEntries(entries) as Record<string, string>;
}
