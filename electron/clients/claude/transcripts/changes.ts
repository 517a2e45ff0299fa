// What a transcript tells of changes between one request and the next. Newer clients record each request's tools and
// system prompt. Older ones leave signs, and at times the API's own word on why it missed the cache.
import type { BreakCause } from '../../../../shared/cache-breaks.ts';
import { isRecord } from '../../../core/history/wire.ts';
import { type Change, changesBetween, type Shape } from '../../../core/use/changes.ts';
import { shapeOfSystem, shapeOfThinking, shapeOfTools } from '../shape.ts';

type Fields = Record<string, unknown>;

/** For each of the API's reasons, the signs that would explain it, and last what to name without one. */
const DIAGNOSES: ReadonlyMap<unknown, BreakCause[]> = new Map([
  ['tools_changed', ['tool-search', 'resumed', 'tools']],
  ['system_changed', ['resumed', 'system']],
  ['messages_changed', ['cleared', 'resumed', 'messages']],
]);

const COMMANDS: ReadonlyMap<unknown, BreakCause> = new Map([
  ['login', 'account'],
  ['exit', 'resumed'],
]);

/** For one conversation. `shapes` is by hash, and shared by those of one file, which records each shape once. */
export class ChangeReader {
  readonly changes: Change[] = [];
  readonly #shapes: Map<unknown, Shape>;
  /** Of the request that was last answered, and of the one that waits. */
  #answered: Shape = [];
  #asked: Shape = [];
  /** Since the last reply. */
  readonly #signs = new Set<BreakCause>();
  #version: unknown;

  constructor(shapes: Map<unknown, Shape>) {
    this.#shapes = shapes;
  }

  /** `sentAt` is when the conversation's last input was ready. */
  add(record: Fields, sentAt: number): void {
    const { type, subtype, shape, shapeHash, params, message } = record;
    if (type === 'api-request-shape' && isRecord(shape))
      this.#shapes.set(shapeHash, [...shapeOfTools(shape.tools), ...shapeOfSystem(shape.system)]);
    else if (type === 'api-request' && isRecord(params)) this.#noteRequest(this.#shapes.get(shapeHash), params);
    else if (type === 'system' && subtype === 'microcompact_boundary') this.#signs.add('cleared');
    else if (type === 'user' && isRecord(message)) this.#noteInput(message.content);
    else if (type === 'assistant' && isRecord(message)) this.#noteReply(message, record.version, sentAt);
  }

  #noteRequest(shape: Shape | undefined, { thinking }: Fields): void {
    if (shape) this.#asked = [...shape, ...shapeOfThinking(thinking)];
  }

  #noteInput(content: unknown): void {
    const command = typeof content === 'string' && COMMANDS.get(/^<command-name>\/(\w+)</.exec(content)?.[1]);
    if (command) this.#signs.add(command);
    // Where the shape is recorded, that says whether the loaded tool changed it.
    if (this.#asked.length === 0 && holdsToolReference(content)) this.#signs.add('tool-search');
  }

  #noteReply({ diagnostics }: Fields, version: unknown, at: number): void {
    if (version && this.#version && version !== this.#version) this.#signs.add('resumed');
    const reason =
      isRecord(diagnostics) && isRecord(diagnostics.cache_miss_reason) && diagnostics.cache_miss_reason.type;
    const candidates = DIAGNOSES.get(reason);
    const diagnosed = candidates?.find((cause) => this.#signs.has(cause)) ?? candidates?.at(-1);
    // A reply has a record for each of its blocks, and each repeats the diagnosis.
    if (this.changes.at(-1)?.at !== at) {
      const causes = diagnosed ? [diagnosed] : [...this.#signs];
      this.changes.push(
        ...changesBetween(this.#answered, this.#asked, at),
        ...causes.map((cause) => ({ at, cause, name: '' })),
      );
    }
    this.#signs.clear();
    this.#answered = this.#asked;
    this.#version = version ?? this.#version;
  }
}

function holdsToolReference(content: unknown): boolean {
  const blocks = (Array.isArray(content) ? content : []).filter(isRecord);
  return blocks.some((block) => block.type === 'tool_reference' || holdsToolReference(block.content));
}
