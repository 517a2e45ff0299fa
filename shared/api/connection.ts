// Whether each client goes through Plateau, and the actions that change that.
import { z } from 'zod';
import { clientIdSchema } from '../clients.ts';
import { formatCount } from '../format.ts';
import { WAYS_IN, type WayIn } from '../ways-in.ts';
import { route } from './route.ts';

const waySchema = z.enum(WAYS_IN);

/** One entry that connecting adds to, or replaces in, a client's settings. */
const settingsChangeSchema = z.object({
  key: z.string(),
  value: z.string(),
  replaces: z.string().nullable(),
  reason: z.string(),
});
export type SettingsChange = z.infer<typeof settingsChangeSchema>;

/** Something to know before connecting. */
const caveatSchema = z.object({ title: z.string(), text: z.string() });
export type Caveat = z.infer<typeof caveatSchema>;

const connectionStatusSchema = z.object({
  client: clientIdSchema,
  /** `incomplete`: only some of our entries are there, or they are out of date. `unreadable`: see `problem`. */
  state: z.enum(['connected', 'disconnected', 'incomplete', 'unreadable']),
  problem: z.string().nullable(),
  /** Why Plateau declines to connect this client, with what the user can do. */
  refusal: z.string().nullable(),
  /** The ways in that this client has. */
  ways: z.array(waySchema),
  /** The way in that is connected, and the one that suits this user's login. */
  via: waySchema.nullable(),
  recommended: waySchema,
  /** Why the mod would stay idle here. */
  modObstacle: z.string().nullable(),
  settingsPath: z.string(),
  backupPath: z.string(),
  proxyUrl: z.string(),
  /** The base URL that the user had set. Plateau forwards to it. */
  gateway: z.string().nullable(),
  /** What connecting would change now. Empty once connected. */
  changes: z.array(settingsChangeSchema),
  caveats: z.array(caveatSchema),
  /** Whether the user wants the proxy's status line, by their last choice. */
  statusLine: z.boolean(),
  /** The client's sessions that are open now. */
  runningClients: z.number(),
  /** Milliseconds since 1970. */
  connectedAt: z.number().nullable(),
});
export type ConnectionStatus = z.infer<typeof connectionStatusSchema>;

const presenceSchema = z.object({
  /** Its program or its files are on this computer. */
  found: z.boolean(),
  /** Null where its files do not say. */
  login: z.enum(['plan', 'key']).nullable(),
});
export type Presence = z.infer<typeof presenceSchema>;

const foundClientSchema = presenceSchema.extend({ client: clientIdSchema, status: connectionStatusSchema });
export type FoundClient = z.infer<typeof foundClientSchema>;

/** What connecting by `via` does to the sessions that are open. Null where there are none, or the proxy takes them up. */
export function describeOpenSessions(status: ConnectionStatus, via: WayIn): string | null {
  if (via === 'proxy' || status.via === 'mod' || status.runningClients === 0) return null;
  const open = `The mod loads only when Claude Code starts, and you have ${formatCount(status.runningClients, 'session')} open.`;
  const leaves = status.via === 'proxy' ? 'leaves the proxy and works on without Plateau' : 'works on without Plateau';
  return `${open} Such a session ${leaves}, until you exit and resume it with \`claude --continue\`.`;
}

const disconnectionSchema = z.object({
  client: clientIdSchema,
  settingsPath: z.string(),
  /** `restored`: byte for byte. `entries-removed`: the file was edited since, and those edits stay. */
  outcome: z.enum(['restored', 'entries-removed', 'not-connected']),
  /** The client's sessions that were running, and go on working. */
  runningClients: z.number(),
});
export type Disconnection = z.infer<typeof disconnectionSchema>;

export function describeDisconnection({ settingsPath, outcome, runningClients }: Disconnection): string {
  const what = {
    restored: `${settingsPath} is exactly as it was before you connected.`,
    'entries-removed': `Plateau's entries are out of ${settingsPath}. What was changed there since is kept.`,
    'not-connected': `${settingsPath} was not connected to Plateau.`,
  }[outcome];
  return runningClients > 0 ? `${what} Sessions that are open go on working.` : what;
}

const uninstallationSchema = z.object({
  disconnections: z.array(disconnectionSchema),
  /** The settings files that applied advice was taken out of. */
  adviceUndone: z.array(z.string()),
  removed: z.array(z.string()),
  /** Files in the data folder that Plateau did not write. */
  kept: z.array(z.string()),
});
export type Uninstallation = z.infer<typeof uninstallationSchema>;

const checkSchema = z.object({
  id: z.enum(['port', 'settings', 'overrides', 'hook', 'upstream', 'database', 'client', 'mod']),
  status: z.enum(['ok', 'warning', 'failed']),
  finding: z.string(),
  fix: z.string().nullable(),
  client: clientIdSchema,
});
export type Check = z.infer<typeof checkSchema>;

const diagnosisSchema = z.object({ healthy: z.boolean(), checks: z.array(checkSchema) });
export type Diagnosis = z.infer<typeof diagnosisSchema>;

const whichSchema = z.object({ client: clientIdSchema.optional() });
const wishSchema = whichSchema.extend({ statusLine: z.boolean().optional(), via: waySchema.optional() }).optional();
export type ConnectionWish = z.infer<typeof wishSchema>;

/** With no `client`, a route concerns Claude Code, and the doctor all that are connected. */
export const connectionApi = {
  /** The clients that are found or connected. Where there is none, it holds the default one, as not found. */
  clients: route('connection.clients', z.void(), z.array(foundClientSchema)),
  /** `changes` and `caveats` are those of the way that is named, or else of the one that is connected. */
  status: route('connection.status', wishSchema, connectionStatusSchema),
  connect: route('connection.connect', wishSchema, connectionStatusSchema),
  /** Takes some seconds while sessions are running, to hand them back. */
  disconnect: route('connection.disconnect', whichSchema.optional(), disconnectionSchema),
  /** Tells open windows that a command has changed a client's settings. */
  changed: route('connection.changed', z.void(), z.void()),
  doctor: route('connection.doctor', whichSchema.optional(), diagnosisSchema),
  /** The service's last answer. */
  uninstall: route('connection.uninstall', z.void(), uninstallationSchema),
};
