import { z } from 'zod';
import { CAP_OUTCOMES, capsSchema, demandSchema, LIFTS } from '../caps.ts';
import { currencySchema } from '../plan.ts';
import { route } from './route.ts';
import { pathSchema, sessionIdSchema } from './sessions.ts';

/** What caps have saved, by an estimate. It is no part of the net saving. A loss is negative. */
const savingSchema = z.object({
  currency: currencySchema,
  /** How many prompts and subagents a cap lowered. */
  prompts: z.number(),
  subagents: z.number(),
  low: z.number(),
  high: z.number(),
  /** The range in words, in the user's terms. */
  text: z.string(),
  assumption: z.string(),
});
export type CapSaving = z.infer<typeof savingSchema>;

const viewSchema = z.object({
  user: capsSchema,
  projects: z.array(z.object({ project: z.string(), caps: capsSchema })),
  /** Lowest first. */
  choices: z.object({ effort: z.array(z.string()), model: z.array(z.string()) }),
  /** What the user should know of the caps that are set, a sentence each. */
  notes: z.array(z.string()),
  /** Over the last week, one for each currency and account. */
  savings: z.array(savingSchema),
});
export type CapsView = z.infer<typeof viewSchema>;

/** Whether the mod, which carries the caps out, is loaded. */
const carrierSchema = z.object({
  /** `needs-mod`: only the proxy is connected. `blocked`: mods cannot run here. */
  state: z.enum(['loaded', 'needs-mod', 'not-connected', 'blocked']),
  /** Why the caps would not hold, or what loading the mod would change. Null once it is loaded. */
  explanation: z.string().nullable(),
  /** Where mods cannot run: the client's own settings that come closest to the user's caps, as JSON. */
  ownSettings: z.string().nullable(),
});
export type Carrier = z.infer<typeof carrierSchema>;

const offerSchema = z.object({
  account: z.string(),
  /** The id of the meter that is running out. */
  meter: z.string(),
  caps: capsSchema,
  /** One sentence: what these caps would have done to this window's use. */
  estimate: z.string(),
  assumption: z.string(),
  /** Taking the offer also adds the mod to the client's settings. */
  loadsMod: z.boolean(),
});
export type CapOffer = z.infer<typeof offerSchema>;

const turnSchema = z.object({
  at: z.number(),
  conversationId: z.string(),
  asked: demandSchema,
  sent: demandSchema,
  outcome: z.enum(CAP_OUTCOMES),
});
export type CappedTurn = z.infer<typeof turnSchema>;

const sessionCapsSchema = z.object({
  /** The caps for its project, in words. Null where there are none. */
  inForce: z.string().nullable(),
  /** False where the mod has told of none of its turns, so that no cap can have held. */
  hasMod: z.boolean(),
  lift: z.enum(LIFTS).nullable(),
  /** Each turn that asked for more than a cap allows, oldest first. */
  turns: z.array(turnSchema),
  savings: z.array(savingSchema),
});
export type SessionCaps = z.infer<typeof sessionCapsSchema>;

const oneSession = z.strictObject({ sessionId: sessionIdSchema });

export const capsApi = {
  get: route('caps.get', z.void(), viewSchema),
  /** Holds from the next prompt. A field left out stays as it is, and null unsets it. */
  set: route('caps.set', z.strictObject({ project: pathSchema.optional(), ...capsSchema.partial().shape }), viewSchema),
  session: route('caps.session', oneSession, sessionCapsSchema),
  /** Null puts the caps back. */
  lift: route('caps.lift', oneSession.extend({ lift: z.enum(LIFTS).nullable() }), z.void()),
  carrier: route('caps.carrier', z.void(), carrierSchema),
  /** Loads the mod beside the proxy, in sessions that start from now on. */
  loadMod: route('caps.loadMod', z.void(), carrierSchema),
  /** Null unless a limit is running out, no cap is set, and caps can be carried out. */
  offer: route('caps.offer', z.void(), offerSchema.nullable()),
  /** Sets the offered caps, and loads the mod if that is needed. */
  accept: route('caps.accept', z.strictObject({ caps: capsSchema }), z.void()),
};
