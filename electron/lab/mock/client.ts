import { randomBytes, randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import type { CacheLifetime } from '../../../shared/usage.ts';
import type { Block, Message } from '../../core/history/wire.ts';
import { blocksOf, textOf } from '../../core/history/wire.ts';
import {
  environmentNotice,
  markerFor,
  promptMessages,
  reminder,
  resultMessages,
  textBlock,
  withAside,
  withMarker,
  withoutThinking,
} from './history.ts';
import { COMPACTION_OPENING, SIDE_QUESTION_OPENING } from './playbook.ts';
import type { RequestBody } from './request.ts';
import { blocksInStream, CallFailed, post } from './transport.ts';
import type { Outcome, ToolRunner } from './workspace.ts';
import { failed, fileTools } from './workspace.ts';

export interface ClientOptions {
  /** The mock, or a proxy in front of it. */
  url: string;
  /** It also decides the dialect. */
  model?: string;
  sessionId?: string;
  agentId?: string;
  project?: string;
  /** By path in the project. */
  files?: Record<string, string>;
  /** The project's CLAUDE.md. */
  instructions?: string;
  /** Added to Read, Edit, Write and Agent, or in their place. Bash succeeds with no output unless it is given. */
  tools?: Record<string, ToolRunner>;
  /** The system prompt's length in characters. The default gives a first request about as large as the real client's. */
  preambleLength?: number;
  lifetime?: CacheLifetime;
  login?: 'api-key' | 'subscription';
  headers?: Record<string, string>;
  /** Asks for the server's safety check, as the interactive client does by default. */
  autoMode?: boolean;
  /** More top-level fields for each request. */
  fields?: Record<string, unknown>;
  /** Runs before each call: the place to wait, or to move a clock. */
  beforeCall?: () => void | Promise<void>;
  signal?: AbortSignal;
}

const DEFAULT_PREAMBLE_LENGTH = 40_000;

/** A stand-in for Claude Code: it keeps a history and runs tools as the client does, on files in memory. */
export class ScriptedClient {
  /** Read on each call, so a change takes effect on the next. */
  readonly options: ClientOptions & Required<Pick<ClientOptions, 'model' | 'sessionId' | 'project' | 'lifetime'>>;
  /** By absolute path. */
  readonly files: Map<string, string>;
  messages: Message[] = [];
  /** The body of each request to the messages route, as it was sent. */
  readonly sent: string[] = [];
  readonly #notices: string[] = [];
  readonly #typed: string[] = [];

  constructor(options: ClientOptions, sharedFiles?: Map<string, string>) {
    const { model = 'claude-opus-5-6', sessionId = randomUUID(), project = '/work/app', lifetime = '5m' } = options;
    this.options = { ...options, model, sessionId, project, lifetime };
    const given = Object.entries(options.files ?? {});
    this.files = sharedFiles ?? new Map(given.map(([name, text]) => [posix.resolve(project, name), text]));
  }

  get sessionId(): string {
    return this.options.sessionId;
  }

  /** Types a prompt, and makes calls until the model stops calling tools. Resolves to its answer. */
  async prompt(prompt: string | Block[]): Promise<string> {
    this.type(prompt);
    return this.finishTurn();
  }

  async finishTurn(): Promise<string> {
    while (await this.step());
    return blocksOf(this.messages.at(-1)?.content).map(textOf).join('');
  }

  /** Adds a prompt to the history, and sends nothing. */
  type(prompt: string | Block[]): void {
    const { model, project, instructions } = this.options;
    const blocks = [...blocksOf(prompt)];
    if (this.messages.length === 0) {
      this.#notices.unshift(environmentNotice(project));
      if (instructions) blocks.unshift(textBlock(reminder(`Contents of ${project}/CLAUDE.md:\n\n${instructions}`)));
    }
    this.messages.push(...promptMessages(model, blocks, this.#notices.splice(0)));
  }

  /** Makes one call and runs the tools that it asks for. False once the model has asked for none. */
  async step(): Promise<boolean> {
    const content = await this.#call(() => withMarker(this.messages, this.messages.length - 1, this.options.lifetime));
    this.messages.push({ role: 'assistant', content });
    const results: Block[] = [];
    for (const { type, id, name = '', input = {} } of content) {
      if (type !== 'tool_use') continue;
      const outcome = (await this.#tools()[name]?.(input)) ?? failed(`No such tool available: ${name}`);
      results.push({ tool_use_id: id, type: 'tool_result', ...outcome });
    }
    if (results.length === 0) return false;
    this.messages.push(...resultMessages(this.options.model, results, this.#notices.splice(0), this.#typed.splice(0)));
    return true;
  }

  /** A notice from the client, which goes with the next prompt or result. */
  notify(notice: string): void {
    this.#notices.push(notice);
  }

  /** Text that the user types while the agent works. */
  interject(text: string): void {
    this.#typed.push(text);
  }

  async compact(): Promise<void> {
    const summary = await this.#ask(`${COMPACTION_OPENING}. Sum up the conversation.`);
    this.messages = [];
    this.type(`This session is being continued from a previous conversation.\n\n${summary}`);
    // The next prompt is a user message, and a system message may not come before one.
    this.#notices.push(...this.messages.splice(1).flatMap(({ content }) => blocksOf(content).map(textOf)));
  }

  sideQuestion(question: string): Promise<string> {
    return this.#ask(`${reminder(`${SIDE_QUESTION_OPENING}.`)}\n\n${question}`);
  }

  async countTokens(): Promise<number> {
    const { model, system, tools, messages } = this.body();
    const reply = await this.post('/v1/messages/count_tokens', JSON.stringify({ model, system, tools, messages }));
    return (JSON.parse(reply) as { input_tokens: number }).input_tokens;
  }

  /** A client with a copy of this history and the same files: a fork, or with the same session id a resume. */
  branch(options: Partial<ClientOptions> = {}): ScriptedClient {
    const branch = new ScriptedClient({ ...this.options, sessionId: undefined, ...options }, this.files);
    branch.messages = structuredClone(this.messages);
    return branch;
  }

  subagent(agentId = `a${randomBytes(8).toString('hex')}`): ScriptedClient {
    return new ScriptedClient({ ...this.options, agentId, lifetime: '5m' }, this.files);
  }

  body(messages: Message[] = this.messages): RequestBody {
    const { model, sessionId, agentId, lifetime, fields, preambleLength = DEFAULT_PREAMBLE_LENGTH } = this.options;
    const cache_control = markerFor(lifetime);
    return {
      model,
      messages,
      system: [
        textBlock(`x-anthropic-billing-header: cc_version=2.1.358;${agentId ? ' cc_is_subagent=true;' : ''}`),
        { ...textBlock('You are a scripted coding agent.'), cache_control },
        { ...textBlock('Work with care. '.repeat(Math.ceil(preambleLength / 16) || 1)), cache_control },
      ],
      tools: Object.keys(this.#tools()).map((name) => ({ name, input_schema: { type: 'object' } })),
      metadata: { user_id: JSON.stringify({ session_id: sessionId }) },
      max_tokens: 32_000,
      thinking: { type: 'adaptive' },
      stream: true,
      ...(this.options.autoMode && { safeguards: [{ type: 'dangerous_tool_use' }] }),
      ...fields,
    };
  }

  /** Sends any text with this client's headers. */
  post(route: string, body: string): Promise<string> {
    const { url, sessionId, agentId, login, headers, signal } = this.options;
    const allHeaders = {
      'content-type': 'application/json',
      'anthropic-version': '2023-06-01',
      'user-agent': 'claude-cli/2.1.358 (external, scripted)',
      'x-claude-code-session-id': sessionId,
      ...(agentId && { 'x-claude-code-agent-id': agentId }),
      ...(login === 'subscription'
        ? { authorization: 'Bearer dummy-token', 'anthropic-beta': 'oauth-2025-04-20' }
        : { 'x-api-key': 'dummy-key' }),
      ...headers,
    };
    return post(`${url}${route}?beta=true`, allHeaders, body, signal);
  }

  async #ask(instruction: string): Promise<string> {
    const lastReply = this.messages.findLastIndex(({ role }) => role === 'assistant');
    const marked = (): Message[] => withMarker(this.messages, lastReply, this.options.lifetime);
    return (await this.#call(() => withAside(marked(), instruction))).map(textOf).join('');
  }

  /** Like the real client, it answers a complaint about thinking by dropping all of it for good and trying again. */
  async #call(messages: () => Message[]): Promise<Block[]> {
    const send = async (): Promise<Block[]> => {
      const body = JSON.stringify(this.body(messages()));
      this.sent.push(body);
      return blocksInStream(await this.post('/v1/messages', body));
    };
    await this.options.beforeCall?.();
    return send().catch((error: unknown) => {
      if (!(error instanceof CallFailed && error.status === 400 && error.message.includes('`thinking`'))) throw error;
      this.messages = withoutThinking(this.messages);
      return send();
    });
  }

  #tools(): Record<string, ToolRunner> {
    const Agent = async ({ prompt }: Record<string, unknown>): Promise<Outcome> => {
      const agent = this.subagent();
      const report = await agent.prompt(String(prompt));
      return { content: [textBlock(`[Subagent hand-back]\n${report}\nagentId: ${agent.options.agentId}`)] };
    };
    const Bash = (): Outcome => ({ content: '(Bash completed with no output)', is_error: false });
    return { Agent, Bash, ...fileTools(this.options.project, this.files), ...this.options.tools };
  }
}
