// Whether Claude Code goes through Plateau, and the actions that change that.
import { z } from 'zod';

/** One entry that connecting adds to, or replaces in, Claude Code's settings. */
export const SettingsChange = z.object({
  key: z.string(),
  value: z.string(),
  replaces: z.string().nullable(),
  reason: z.string(),
});
export type SettingsChange = z.infer<typeof SettingsChange>;

/** Something to know before connecting. */
export const Caveat = z.object({ title: z.string(), text: z.string() });
export type Caveat = z.infer<typeof Caveat>;

export const ConnectionStatus = z.object({
  /** `incomplete`: only some of our entries are there, or they are out of date. `unreadable`: see `problem`. */
  state: z.enum(['connected', 'disconnected', 'incomplete', 'unreadable']),
  problem: z.string().nullable(),
  settingsPath: z.string(),
  backupPath: z.string(),
  proxyUrl: z.string(),
  /** The base URL that the user had set, less any password. Plateau forwards to it. */
  gateway: z.string().nullable(),
  /** What connecting would change now. Empty once connected. */
  changes: z.array(SettingsChange),
  caveats: z.array(Caveat),
  /** Milliseconds since 1970. */
  connectedAt: z.number().nullable(),
});
export type ConnectionStatus = z.infer<typeof ConnectionStatus>;

export const Disconnection = z.object({
  settingsPath: z.string(),
  /** `restored`: byte for byte. `entries-removed`: the file was edited since, and those edits stay. */
  outcome: z.enum(['restored', 'entries-removed', 'not-connected']),
  /** Claude Code sessions that were running, and go on working. */
  runningClients: z.number(),
});
export type Disconnection = z.infer<typeof Disconnection>;

export const Uninstallation = z.object({
  disconnections: z.array(Disconnection),
  removed: z.array(z.string()),
  /** Files in the data folder that Plateau did not write. */
  kept: z.array(z.string()),
});
export type Uninstallation = z.infer<typeof Uninstallation>;

export const Check = z.object({
  id: z.enum(['port', 'settings', 'overrides', 'hook', 'upstream', 'database', 'client']),
  status: z.enum(['ok', 'warning', 'failed']),
  finding: z.string(),
  fix: z.string().nullable(),
});
export type Check = z.infer<typeof Check>;

export const Diagnosis = z.object({ healthy: z.boolean(), checks: z.array(Check) });
export type Diagnosis = z.infer<typeof Diagnosis>;
