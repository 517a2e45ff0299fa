import { z } from 'zod';

export const TOPICS = [
  /** A call was recorded or repriced, or the clock alone changed the overview. */
  'calls',
  /** Settings, strategy choices, pins or prices. */
  'settings',
  'incidents',
  /** The service's status or the plan's meters. */
  'status',
  'connection',
  'forecasts',
  'analysis',
  'advice',
  'trial',
  'experiment',
] as const;
export type Topic = (typeof TOPICS)[number];

/** An event says what to fetch again and carries no data, so a missed one can never leave a page wrong for good. */
export const changeSchema = z.object({
  topics: z.array(z.enum(TOPICS)),
  /** The sessions concerned, or null for any. */
  sessionIds: z.array(z.string()).nullable(),
});
export type Change = z.infer<typeof changeSchema>;

/** Opens every event stream, to cover what happened while the listener was away. */
export const EVERYTHING_CHANGED: Change = { topics: [...TOPICS], sessionIds: null };
