import { z } from 'zod';

/** The coding agents that Plateau serves. Accounts, sessions and calls are stored with one of these ids. */
export const CLIENT_IDS = ['claude', 'codex'] as const;
export const clientIdSchema = z.enum(CLIENT_IDS);
export type ClientId = z.infer<typeof clientIdSchema>;

export const DEFAULT_CLIENT: ClientId = 'claude';

/** The words for a client in anything that a user reads. */
export interface ClientNames {
  name: string;
  /** Where there is little room, as on a session's row. */
  shortName: string;
  provider: string;
  /** What a user types to start it. */
  command: string;
  /** The arguments that resume a session, when its id follows. */
  resume: string;
}

export const CLIENT_NAMES: Readonly<Record<ClientId, ClientNames>> = {
  claude: { name: 'Claude Code', shortName: 'Claude', provider: 'Anthropic', command: 'claude', resume: '--resume' },
  codex: { name: 'Codex', shortName: 'Codex', provider: 'OpenAI', command: 'codex', resume: 'resume' },
};

/** Such as "Claude Code and Codex". */
export function nameClients(clients: readonly ClientId[], joiner: 'and' | 'or' = 'and'): string {
  const names = CLIENT_IDS.filter((id) => clients.includes(id)).map((id) => CLIENT_NAMES[id].name);
  return names.join(` ${joiner} `);
}

/** What a user types to run one of Plateau's commands for this client, such as `plateau connect --client codex`. */
export function commandFor(client: ClientId, verb: string): string {
  return client === DEFAULT_CLIENT ? `plateau ${verb}` : `plateau ${verb} --client ${client}`;
}
