// Writes rollouts as Codex did before it recorded each call's usage apart. The real client's tests cover today's form.
import { randomUUID } from 'node:crypto';

const OPENING_TOKENS = 12_000;
const OUTPUT_TOKENS = 100;

export class RolloutWriter {
  readonly id = randomUUID();
  records = [];
  at = Date.now() - 86_400_000;
  /** What it has reported, as Codex sums it. */
  totals = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0 };
  #context = OPENING_TOKENS;
  #cached = 0;
  #lastCount;

  constructor(meta = {}) {
    this.add('session_meta', { id: this.id, cwd: '/work/shop', source: 'cli', ...meta });
  }

  add(type: string, payload) {
    this.records.push({ timestamp: new Date((this.at += 1000)).toISOString(), type, payload });
    return this;
  }

  item(item) {
    return this.add('response_item', item);
  }

  say(role: string, text: string) {
    const type = role === 'assistant' ? 'output_text' : 'input_text';
    return this.item({ type: 'message', role, content: [{ type, text }] });
  }

  startTurn(text: string, settings = {}) {
    const turn_id = randomUUID();
    this.add('event_msg', { type: 'task_started', turn_id });
    return this.add('turn_context', { turn_id, model: 'gpt-6.3-astra', effort: 'high', ...settings }).say('user', text);
  }

  /** Reports the call whose items have just been written. `added` tokens then join the history. */
  count(added = 0) {
    const last = { input_tokens: this.#context, cached_input_tokens: this.#cached, output_tokens: OUTPUT_TOKENS };
    for (const name of Object.keys(last)) this.totals[name] += last[name];
    this.#lastCount = { type: 'token_count', info: { total_token_usage: { ...this.totals }, last_token_usage: last } };
    this.#cached = this.#context;
    this.#context += OUTPUT_TOKENS + added;
    return this.repeatCount();
  }

  repeatCount() {
    return this.add('event_msg', this.#lastCount);
  }

  /** A command that prints so many tokens. Its text is that long only up to a point, which keeps large files small. */
  command(tokens = 100) {
    const call_id = `call_${this.records.length}`;
    const lines = Array.from(
      { length: Math.min(tokens, 4000) / 10 },
      (_, line) => `line ${line} of ${call_id}, with some more words`,
    );
    this.item({ type: 'reasoning', summary: [], encrypted_content: 'REDACTED' });
    this.item({ type: 'function_call', name: 'exec_command', call_id, arguments: `{"cmd":"./report ${call_id}"}` });
    return this.item({ type: 'function_call_output', call_id, output: lines.join('\n') }).count(tokens);
  }

  /** A whole turn: so many commands, and an answer. */
  prompt(text: string, commands = 2, tokensEach = 100, settings = {}) {
    this.startTurn(text, settings);
    for (let made = 0; made < commands; made++) this.command(tokensEach);
    return this.say('assistant', 'Done.').count();
  }

  pause(minutes = 60) {
    this.at += minutes * 60_000;
    this.#cached = 0;
    return this;
  }

  /** A subagent that opens with copies of all these records, dated at its own start. */
  fork() {
    const source = { subagent: { thread_spawn: { parent_thread_id: this.id, agent_path: '/root/helper' } } };
    const child = new RolloutWriter({ forked_from_id: this.id, source });
    const [{ timestamp }] = child.records;
    child.records.push(...this.records.map((record) => ({ ...record, timestamp })));
    [child.totals, child.#context, child.#cached] = [{ ...this.totals }, this.#context, this.#cached];
    return child;
  }

  text() {
    return this.records.map((record) => `${JSON.stringify(record)}\n`).join('');
  }
}
