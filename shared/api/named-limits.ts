// Some JSON fields of the API and the commands name two particular meters. They are filled here, and nothing reads them.
import { z } from 'zod';
import { type Account, meterSchema } from '../meters.ts';
import type { Limit } from '../plan.ts';

export const namedLimitsSchema = z.object({ fiveHourLimit: z.number().nullable(), weeklyLimit: z.number().nullable() });

export function namedLimits(limits: readonly Limit[]): z.infer<typeof namedLimitsSchema> {
  const sizeOf = (id: string): number | null => limits.find((limit) => limit.id === id)?.size ?? null;
  return { fiveHourLimit: sizeOf('fiveHour'), weeklyLimit: sizeOf('weekly') };
}

export const namedMetersSchema = z
  .object({ fiveHour: meterSchema.nullable(), weekly: meterSchema.nullable(), readAt: z.number() })
  .nullable();

export function namedMeters(account: Account | undefined): z.infer<typeof namedMetersSchema> {
  if (!account) return null;
  const [fiveHour = null, weekly = null] = ['fiveHour', 'weekly'].map((id) =>
    account.meters.find((meter) => meter.id === id),
  );
  return { fiveHour, weekly, readAt: account.readAt };
}
