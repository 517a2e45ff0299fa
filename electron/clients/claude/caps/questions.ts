// Checks what the mod sends about caps, and puts it in the terms that the service decides in.
import { z } from 'zod';
import { MAIN_CONVERSATION } from '../../../../shared/calls.ts';
import { CAP_OUTCOMES, LIFTS } from '../../../../shared/caps.ts';
import type { CapQuestion } from '../../interfaces/caps.ts';
import { isDisconnected } from '../mod/mod-sessions.ts';
import { accountOfSession } from '../mod/account.ts';
import type { CapEvent } from '../mod/plugin/hooks/caps-protocol.ts';
import { freeLaunchOf } from './launch.ts';

const name = z.string().min(1).max(1000);
const path = z.string().max(4096);
const who = z.object({
  sessionId: name,
  agentId: name.optional(),
  cwd: path,
  version: name,
  transcriptPath: path,
  runId: name.optional(),
});
const spawn = z.object({
  agentType: name,
  definedBy: name,
  hasModel: z.boolean(),
  parentModel: name,
  defaultModel: name.optional(),
});
const launch = z.object({
  outcome: z.enum(CAP_OUTCOMES).nullable(),
  isInTrial: z.boolean(),
  askedModel: name.optional(),
  agentType: name,
  isFork: z.boolean(),
});

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('spawn'), who, spawn }),
  z.object({
    type: z.literal('turn'),
    who,
    model: name,
    effort: name.nullable(),
    isTyped: z.boolean(),
    effortCostsCache: z.boolean(),
    launch: launch.optional(),
  }),
  z.object({
    type: z.literal('end'),
    who,
    failedEdits: z.int().min(0),
    isInterrupted: z.boolean(),
    wasAnswered: z.boolean(),
  }),
  z.object({ type: z.literal('lift'), who, lift: z.enum(LIFTS).nullable() }),
]) satisfies z.ZodType<CapEvent>;

export function questionSchema(dataDir: string): z.ZodType<CapQuestion | undefined> {
  return eventSchema.transform(({ who, ...event }) => {
    if (isDisconnected(dataDir, who)) return undefined;
    const { sessionId, agentId: conversationId = MAIN_CONVERSATION, cwd: folder } = who;
    const asker = { sessionId, conversationId, folder, account: accountOfSession(who.transcriptPath) };
    return event.type === 'spawn'
      ? { asker, type: event.type, launch: freeLaunchOf(event.spawn, who) }
      : { asker, ...event };
  });
}
