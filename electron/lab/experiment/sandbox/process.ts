// Runs one untrusted program, with limits on its time and output.
import { spawn } from 'node:child_process';

export type Argv = [program: string, ...args: string[]];

export interface Launch {
  cwd: string;
  env: Record<string, string>;
  seconds: number;
  /** Characters to keep of the output: half from its start and half from its end. */
  keep: number;
  input?: string;
  signal?: AbortSignal;
}

export interface Exit {
  /** Null if it was killed. */
  code: number | null;
  stoppedBy: 'time' | 'output' | 'abort' | undefined;
  /** Both streams, as they came. */
  output: string;
}

const MAX_OUTPUT_CHARACTERS = 20_000_000;
/** A child that left the process group can hold the pipes open for ever. */
const DRAIN_MS = 500;

class Excerpt {
  #head = '';
  #tail = '';
  length = 0;
  readonly #half: number;

  constructor(keep: number) {
    this.#half = Math.ceil(keep / 2);
  }

  add(text: string): void {
    const room = this.#half - this.#head.length;
    this.length += text.length;
    this.#head += text.slice(0, room);
    this.#tail = (this.#tail + text.slice(room)).slice(-this.#half);
  }

  toString(): string {
    const cut = this.length - this.#head.length - this.#tail.length;
    return `${this.#head}${cut > 0 ? `\n[${cut} characters left out]\n` : ''}${this.#tail}`.toWellFormed();
  }
}

/** Whatever the program started ends with it. */
export function runProcess(
  [program, ...args]: Argv,
  { cwd, env, seconds, keep, input, signal }: Launch,
): Promise<Exit> {
  if (signal?.aborted) return Promise.resolve({ code: null, stoppedBy: 'abort', output: '' });
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, env, detached: true });
    const excerpt = new Excerpt(keep);
    let stoppedBy: Exit['stoppedBy'];

    function killGroup(): void {
      try {
        if (child.pid !== undefined) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // The group has ended already.
      }
    }

    function stop(reason: Exit['stoppedBy']): void {
      stoppedBy ??= reason;
      killGroup();
    }

    const onAbort = (): void => stop('abort');
    let timer = setTimeout(stop, seconds * 1000, 'time');
    signal?.addEventListener('abort', onAbort);
    child.stdin.on('error', () => {}).end(input);
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        excerpt.add(text);
        if (excerpt.length > MAX_OUTPUT_CHARACTERS) stop('output');
      });
    }
    child.on('error', (error) => excerpt.add(error.message));
    child.on('exit', () => {
      killGroup();
      clearTimeout(timer);
      timer = setTimeout(() => [child.stdout, child.stderr].forEach((stream) => stream.destroy()), DRAIN_MS);
    });
    child.on('close', (code) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', onAbort);
      resolve({ code, stoppedBy, output: excerpt.toString() });
    });
  });
}
