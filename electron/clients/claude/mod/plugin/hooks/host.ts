// The parts of Claude Code's mod API that Plateau uses, as of client 2.1.358.
import type { ClientUsage, StepUsage } from './protocol.ts';

export interface Host {
  plugin: { root: string };
  ui: { status(text: string | undefined): void; toast(text: string): void; invalidate(event: 'ui.render'): void };
  /** Unlike a module's variables, these outlast a reload of the mod. */
  state: {
    get<Value>(name: StateName): Promise<{ value?: Value }>;
    set(name: StateName, value: unknown): Promise<unknown>;
  };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    model(): Promise<string>;
    version(): Promise<{ version: string }>;
    info(): Promise<{ transcriptPath: string; state?: { status: string } }>;
    usage(): Promise<ClientUsage>;
    usage(options: {
      breakdown: 'summary';
    }): Promise<{ context: { window: number; breakdown?: { autoCompactThreshold?: number } } }>;
    append(row: { message: { type: 'user'; content: ContentBlock[] } }): Promise<unknown>;
    messages(options: { as: 'api'; agentId?: string }): Promise<ApiMessage[] | { deny: string }>;
    waitUntil(work: PromiseLike<unknown>): void;
  };
  command: {
    register(command: { name: string; description: string; argumentHint?: string }): Promise<unknown>;
    run(command: { command: string; args?: string }): Promise<unknown>;
  };
  clock: {
    after(ms: number, work: () => void): Timer;
    every(ms: number, work: () => void): Timer;
    sleep(ms: number): Promise<void>;
  };
  fs: {
    exists(path: string): Promise<boolean>;
    read(path: string): Promise<string>;
    stat(path: string): Promise<{ mtimeMs: number }>;
  };
  env: { get(name: string): Promise<string | undefined> };
  http: { fetch(url: string, init: object): Promise<{ ok: boolean; text: string }> };
  process: { run(argv: readonly string[]): Promise<unknown> };
}

interface StateName {
  plugin: 'plateau';
  key: string;
}

export interface Timer {
  cancel(): void;
}

export interface ApiMessage {
  role: string;
  content: string | readonly ContentBlock[];
}

export interface Row {
  role: 'user' | 'assistant';
  text: string;
  toolUses: { tool_use_id: string; tool?: string; input?: unknown }[];
  toolResults?: { tool_use_id: string; text: string; isError: boolean }[];
}

export interface ContentBlock {
  type: string;
  id?: string;
  text?: string;
  tool_use_id?: string;
  content?: unknown;
}

export interface Events {
  'session.start': { surface: string | null };
  'classic.SessionStart': {
    source: string;
    agent_id?: string;
    seconds_since_last_response?: number;
    prompt_cache_likely_expired?: boolean;
  };
  'classic.UserPromptSubmit': object;
  'classic.Stop': object;
  'classic.PostToolBatch': { agent_id?: string; tool_calls: { tool_name: string; tool_input: unknown }[] };
  'classic.PostModelSwitch': { to_model: string; requested_model: string | null; source: string };
  'turn.start': { agentId?: string };
  'turn.complete': { agentId?: string; reason: string; isAborted: boolean };
  'prompt.submit': { origin: { kind: string } };
  'agent.spawn': SpawnEvent;
  'tool.call': { agentId?: string };
  'ui.render': { props: { text: string | null } };
  'command.run': { command: string; args: string };
  'session.append': { agentId?: string; message: { content: ContentBlock[] } };
  'session.compact': { agentId?: string; trigger: string; instructions?: string; messages: readonly Row[] };
}

export interface StepEvent {
  agentId?: string;
  turnId: string;
  index: number;
  model: string;
  effort?: string | number;
}

export interface SpawnEvent {
  subagentType: string;
  provider: { plugin: string };
  /** As the launch names it. */
  model?: string;
  parentModel: string;
  fork: boolean;
  isTeammate?: true;
  resume?: object;
}

export interface StepResult {
  stopReason: string | null;
  usage: StepUsage | null;
}

export interface Compacted {
  messages?: readonly Row[];
  skip?: string;
  /** Of the summary's request, where the client made one. */
  usage?: Omit<StepUsage, 'model'>;
}

interface Results {
  'session.compact': Compacted;
  'agent.spawn': { agentId?: string };
  'tool.call': { isError?: boolean };
}

type Result<Name> = Name extends keyof Results ? Results[Name] : unknown;
type Hook<Name extends keyof Events> = (
  host: Host,
  event: Events[Name],
  next: (event: Events[Name]) => Promise<Result<Name>>,
) => unknown;
type Steps = AsyncGenerator<unknown, StepResult>;
type StepHook = (host: Host, event: StepEvent, next: (event: object) => Steps) => Steps;

export interface On {
  (name: 'turn.step', hook: StepHook): unknown;
  (name: 'turn.step', match: object, hook: StepHook): unknown;
  <Name extends keyof Events>(name: Name, hook: Hook<Name>): { catch(hook: Hook<Name>): unknown };
  <Name extends keyof Events>(name: Name, match: object, hook: Hook<Name>): unknown;
}
