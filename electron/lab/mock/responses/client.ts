// A stand-in for Codex on a plan: it keeps a history, and sends all of it with each call.
import { randomUUID } from 'node:crypto';
import { createParser } from 'eventsource-parser';
import { CallFailed, post } from '../transport.ts';
import { type Item, isCall } from './request.ts';

export interface CodexClientOptions {
  /** A base URL, with its `/v1`. */
  url: string;
  model: string;
  project: string;
  /** The project's AGENTS.md. */
  instructions: string;
  /** Gives what the next script prints. */
  run(): string;
  beforeCall(): Promise<void>;
  signal: AbortSignal;
}

/** About as long as the real client's. */
const PREAMBLE_CHARACTERS = 48_000;
const SCRIPT_TOOL = {
  type: 'custom',
  name: 'exec',
  description: 'Runs a script that calls exec_command or apply_patch.',
};

const text = (words: string): { type: string; text: string } => ({ type: 'input_text', text: words });
const message = (role: Item['role'], ...texts: string[]): Item => ({ type: 'message', role, content: texts.map(text) });

export class ScriptedCodex {
  readonly threadId = randomUUID();
  readonly #options: CodexClientOptions;
  readonly #input: Item[];

  constructor(options: CodexClientOptions) {
    this.#options = options;
    this.#input = [
      { type: 'additional_tools', role: 'developer', tools: [SCRIPT_TOOL] },
      message('developer', ''.padEnd(PREAMBLE_CHARACTERS, 'This stands in for the instructions of a coding agent. ')),
      message(
        'user',
        `# AGENTS.md instructions for ${options.project}\n\n${options.instructions}`,
        `<environment_context>\n  <cwd>${options.project}</cwd>\n</environment_context>`,
      ),
    ];
  }

  /** Calls the model, and runs its scripts, until it answers. */
  async prompt(typed: string): Promise<void> {
    this.#input.push(message('user', typed));
    for (;;) {
      const output = await this.#call();
      const results = output.filter(isCall).map(({ call_id }) => {
        const parts = ['Script completed\nWall time 0.2 seconds\nOutput:\n', this.#options.run()];
        return { type: 'custom_tool_call_output', call_id, output: parts.map(text) };
      });
      this.#input.push(...output, ...results);
      if (results.length === 0) return;
    }
  }

  async #call(): Promise<Item[]> {
    const { url, model, signal } = this.#options;
    await this.#options.beforeCall();
    const headers = {
      authorization: 'Bearer dummy-token-for-the-mock',
      'chatgpt-account-id': 'sample-account',
      'content-type': 'application/json',
      'session-id': this.threadId,
      'thread-id': this.threadId,
      'x-codex-turn-metadata': JSON.stringify({ auto_review_enabled: false }),
    };
    const body = { model, input: this.#input, stream: true, store: false, prompt_cache_key: this.threadId };
    let last: { response?: { output?: Item[] } } = {};
    const parser = createParser({ onEvent: ({ data }) => (last = JSON.parse(data) as typeof last) });
    parser.feed(await post(`${url}/responses`, headers, JSON.stringify(body), signal));
    if (!last.response?.output) throw new CallFailed(200, 'The reply broke off.');
    return last.response.output;
  }
}
