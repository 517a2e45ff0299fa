// An account on a plan has any number of meters. Each shows how much of one limit is used in its current window.
import { z } from 'zod';
import { CLIENT_NAMES, clientIdSchema } from './clients.ts';

export const meterSchema = z.object({
  /** The same in every window. */
  id: z.string(),
  /** It fits "the … limit". */
  name: z.string(),
  lengthMs: z.number(),
  /** For a limit on some models only: a word that their ids hold. Null where all models count. */
  family: z.string().nullable(),
  /** The share of the limit that is used: 1 is all of it. */
  utilization: z.number(),
  resetsAt: z.number().nullable(),
});
export type Meter = z.infer<typeof meterSchema>;

export const accountSchema = z.object({
  /** A salted hash of the provider's id, or the client's id for calls that name no account. */
  id: z.string(),
  client: clientIdSchema,
  /** `Account 1`, in the order in which they were first used. */
  name: z.string(),
  /** The folder of its latest session, by which a user can tell it from another. */
  project: z.string().nullable(),
  /** When a reply last carried one of its meters. */
  readAt: z.number(),
  /** Shortest first. A meter whose window has reset is left out until it is read again. */
  meters: z.array(meterSchema),
});
export type Account = z.infer<typeof accountSchema>;

/** The account whose meters were read last. */
export function readLast(accounts: readonly Account[]): Account | undefined {
  return accounts.toSorted((a, b) => a.readAt - b.readAt).at(-1);
}

export function countsModel({ family }: Pick<Meter, 'family'>, model: string): boolean {
  return family === null || model.includes(family);
}

/** Its name at the start of a line. */
export function meterTitle({ name }: Pick<Meter, 'name'>): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** `Codex` or `Claude 2`, and `Account 2` for someone who has only one client. */
export function nameAccount(account: Account, all: readonly Account[]): string {
  const siblings = all.filter(({ client }) => client === account.client);
  if (siblings.length === all.length) return account.name;
  const { shortName } = CLIENT_NAMES[account.client];
  return siblings.length > 1 ? `${shortName} ${siblings.findIndex(({ id }) => id === account.id) + 1}` : shortName;
}
