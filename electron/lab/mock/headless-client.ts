// One open session of the real Claude Code, in auto mode, driven through its JSON streams.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Block } from '../../core/history/wire.ts';

export interface HeadlessOptions {
  program: string;
  project: string;
  /** The whole environment. */
  env: NodeJS.ProcessEnv;
  args?: string[];
}

/** A line of the client's output, as far as it is read here. */
export interface ClientEvent {
  type: string;
  subtype?: string;
  state?: string;
  task_id?: string;
  parent_tool_use_id?: string | null;
  message?: { id?: string; content: string | Block[] };
}

export interface HeadlessClient {
  sessionId: string;
  /** All that it has printed, oldest first. */
  events: ClientEvent[];
  /** Types a prompt or a slash command. Resolves when the client is idle, and every subagent has reported. */
  ask(prompt: string | Block[]): Promise<void>;
  /** Adds a message of the user's that starts no turn. */
  mention(text: string): void;
  /** Resolves once this holds. It is tried after each event, and rejects if the client ends first. */
  until(holds: (events: ClientEvent[]) => boolean): Promise<void>;
  /** Ends its input, and waits for it to finish its work and leave. */
  close(): Promise<void>;
  kill(): void;
}

const STREAMS = ['--print', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'];

export function openHeadlessClient({ program, project, env, args = [] }: HeadlessOptions): HeadlessClient {
  const sessionId = randomUUID();
  const child = spawn(program, [...STREAMS, '--permission-mode', 'auto', '--session-id', sessionId, ...args], {
    cwd: project,
    env: { ...env, CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1' },
  });
  const events: ClientEvent[] = [];
  const news = new EventEmitter();
  let complaints = '';
  let hasEnded = false;

  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaints += text));
  // A write to a client that has ended fails, and `until` says why it ended.
  child.stdin.on('error', () => {});
  createInterface(child.stdout).on('line', (line) => {
    try {
      events.push(JSON.parse(line) as ClientEvent);
    } catch {
      complaints += `${line}\n`;
    }
    news.emit('change');
  });
  const ended = once(child, 'close')
    .catch((error: unknown) => (complaints += String(error)))
    .then(() => {
      hasEnded = true;
      news.emit('change');
    });

  function send(content: string | Block[], more = {}): void {
    child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content }, ...more })}\n`);
  }

  async function until(holds: (events: ClientEvent[]) => boolean): Promise<void> {
    while (!holds(events)) {
      if (hasEnded) throw new Error(`Claude Code ended early. ${complaints}`.trim());
      await once(news, 'change');
    }
  }

  return {
    sessionId,
    events,
    until,
    ask(content) {
      const from = events.length;
      send(content);
      return until(() => isDone(events.slice(from)));
    },
    mention: (text) => send(text, { shouldQuery: false }),
    close() {
      child.stdin.end();
      return ended;
    },
    kill: () => void child.kill('SIGKILL'),
  };
}

function isDone(events: readonly ClientEvent[]): boolean {
  const state = events.findLast(({ subtype }) => subtype === 'session_state_changed')?.state;
  return state === 'idle' && events.some(({ type }) => type === 'result');
}
