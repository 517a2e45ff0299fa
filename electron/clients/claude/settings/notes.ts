// The layers that Plateau lays on Claude Code's settings, and what it remembers with each.
import { z } from 'zod';
import { ADVICE_IDS, type AdviceId } from '../../../../shared/api/advice.ts';
import type { WayIn } from '../../../../shared/ways-in.ts';

export const CONNECTION = 'connection';

export const proxySchema = z.object({
  port: z.number(),
  gateway: z.string().nullable(),
  /** False if the client was behind a gateway already. */
  wasDirect: z.boolean(),
  /** The base URL of the shell that connected, which the user chose to replace with `--upstream`. */
  overridden: z.string().optional(),
});
export type ProxyConnection = z.infer<typeof proxySchema>;

/** A connection holds the proxy's entries, the mod's, or both. */
export const connectionSchema = z.object({
  dataDir: z.string(),
  proxy: proxySchema.nullable(),
  mod: z.boolean(),
  /** Whether the user wants the proxy's status line. It is remembered while they use the mod. */
  statusLine: z.boolean(),
  connectedAt: z.number().nullable(),
  /** A digest of the settings before the user first connected. Null if that is not known. */
  settingsBefore: z.string().nullable(),
});
export type Connection = z.infer<typeof connectionSchema>;

/** The way by which sessions are counted and cut. Beside the proxy, the mod leaves that to it. */
export function wayOf({ proxy }: Connection): WayIn {
  return proxy ? 'proxy' : 'mod';
}

export const pieceSchema = z.object({
  id: z.enum(ADVICE_IDS),
  title: z.string(),
  at: z.number(),
  /** Null for the user's own settings. */
  project: z.string().nullable(),
});
export type Piece = z.infer<typeof pieceSchema>;

export function adviceLayer(id: AdviceId): string {
  return `advice ${id}`;
}
