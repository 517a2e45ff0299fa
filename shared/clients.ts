import { z } from 'zod';

/** The coding agents that Plateau serves. Accounts, sessions and calls are stored with one of these ids. */
export const clientIdSchema = z.enum(['claude']);
export type ClientId = z.infer<typeof clientIdSchema>;

export const DEFAULT_CLIENT: ClientId = 'claude';
