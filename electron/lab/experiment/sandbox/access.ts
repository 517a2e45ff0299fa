import type { Argv } from './process.ts';

/** Where the agent's API calls are taken: a port on loopback, and the same as a socket file. */
export interface Endpoint {
  port: number;
  socket: string;
}

/** All that a program may reach besides the system's own programs. Paths are real ones. */
export interface Access {
  cwd: string;
  writable: string[];
  /** Also inside a writable folder. */
  readOnly: string[];
  /** Out of sight, even inside a system folder. */
  hidden: string[];
  /** With none, it has no network at all. */
  endpoint?: Endpoint | undefined;
}

/** Gives the command that runs `argv` with only that access. */
export type Wrapper = (argv: Argv, access: Access) => Argv;
