// The parts of Claude Code's mod API that Plateau uses, as of client 2.1.358.
import type { ClientUsage, StepUsage } from './protocol.ts';

export interface Host {
  plugin: { root: string };
  ui: { status(text: string | undefined): void; toast(text: string): void };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    model(): Promise<string>;
    version(): Promise<{ version: string }>;
    info(): Promise<{ transcriptPath: string }>;
    usage(): Promise<ClientUsage>;
    messages(options: { as: 'api'; agentId?: string }): Promise<{ role: string }[] | { deny: string }>;
    waitUntil(work: PromiseLike<unknown>): void;
  };
  command: {
    register(command: { name: string; description: string }): Promise<unknown>;
    run(command: { command: string; args?: string }): Promise<unknown>;
  };
  clock: { after(ms: number, work: () => void): { cancel(): void } };
  fs: { read(path: string): Promise<string> };
  env: { get(name: string): Promise<string | undefined> };
  http: { fetch(url: string, init: object): Promise<{ ok: boolean; text: string }> };
  process: { run(argv: readonly string[]): Promise<unknown> };
}

export interface Row {
  role: 'user' | 'assistant';
  text: string;
  toolUses: { tool_use_id: string }[];
  toolResults?: { tool_use_id: string; text: string; isError: boolean }[];
}

export interface ContentBlock {
  type: string;
  id?: string;
  tool_use_id?: string;
  content?: unknown;
}

export interface Events {
  'session.start': object;
  'session.end': object;
  'classic.SessionStart': { prompt_cache_likely_expired?: boolean };
  'turn.start': { agentId?: string };
  'turn.complete': { agentId?: string };
  'command.run': { command: string };
  'session.append': { agentId?: string; message: { content: ContentBlock[] } };
  'session.compact': { agentId?: string; trigger: string; instructions?: string; messages: readonly Row[] };
}

export interface StepResult {
  stopReason: string | null;
  usage: StepUsage | null;
}

type Hook<Event> = (host: Host, event: Event, next: (event: Event) => Promise<unknown>) => unknown;
type Steps = AsyncGenerator<unknown, StepResult>;
type StepHook = (host: Host, event: { agentId?: string }, next: (event: object) => Steps) => Steps;

export interface On {
  (name: 'turn.step', hook: StepHook): unknown;
  (name: 'turn.step', match: object, hook: StepHook): unknown;
  <Name extends keyof Events>(name: Name, hook: Hook<Events[Name]>): { catch(hook: Hook<Events[Name]>): unknown };
  <Name extends keyof Events>(name: Name, match: object, hook: Hook<Events[Name]>): unknown;
}
