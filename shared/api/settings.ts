import { z } from 'zod';
import { choiceSchema, inForceSchema, settingsSchema } from '../settings.ts';
import { priceSchema } from '../usage.ts';
import { clientIdSchema } from '../clients.ts';
import { route } from './route.ts';
import { pathSchema, sessionIdSchema } from './sessions.ts';

const projectSchema = z.object({
  project: z.string(),
  sessions: z.number(),
  choice: choiceSchema,
  inherited: inForceSchema,
});
export type Project = z.infer<typeof projectSchema>;

const priceListSchema = z.object({
  /** The day on which the listed prices were read. */
  asOf: z.string(),
  /** Unpriced models first, then the user's own, then the listed ones. */
  models: z.array(
    z.object({
      model: z.string(),
      price: priceSchema.nullable(),
      /** What the whole request costs once its prompt passes `above` tokens. */
      longPrompt: z.object({ above: z.number(), price: priceSchema }).optional(),
      source: z.enum(['unpriced', 'own', 'listed']),
      calls: z.number(),
    }),
  ),
});
export type PriceList = z.infer<typeof priceListSchema>;

export const settingsApi = {
  get: route('settings.get', z.void(), settingsSchema),
  /** Changes the fields given. The pause switch is `{ paused }`. */
  update: route('settings.update', settingsSchema.partial(), settingsSchema),
};

export const projectsApi = {
  list: route('projects.list', z.void(), z.array(projectSchema)),
  /** Holds for the folder and those inside it. A field left out stays as it is. */
  choose: route(
    'projects.choose',
    z.strictObject({ project: pathSchema, ...choiceSchema.partial().shape }),
    choiceSchema,
  ),
};

export const pricesApi = {
  /** It lists the models of these clients, and of those that have made calls. */
  list: route('prices.list', z.object({ clients: z.array(clientIdSchema) }).optional(), priceListSchema),
  /** Reprices the model's stored calls. Null removes the user's own price. */
  set: route(
    'prices.set',
    z.strictObject({ model: z.string().trim().min(1).max(1000), price: priceSchema.nullable() }),
    priceListSchema,
  ),
};

const erasedSchema = z.object({ sessions: z.number() });

export const dataApi = {
  /** `modSessions` have a checkpoint in the client's own history, which names files that are stored here. */
  summary: route(
    'data.summary',
    z.void(),
    z.object({
      sessions: z.number(),
      calls: z.number(),
      bytes: z.number(),
      modSessions: z.number(),
      damagedCopies: z.number(),
    }),
  ),
  deleteSession: route('data.deleteSession', z.strictObject({ sessionId: sessionIdSchema }), erasedSchema),
  /** "Delete my data": all that sessions left behind. Settings, projects' choices and prices stay. */
  deleteAll: route('data.deleteAll', z.strictObject({ confirm: z.literal(true) }), erasedSchema),
};
