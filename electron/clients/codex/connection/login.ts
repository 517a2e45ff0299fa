// How Codex is logged in, by its own file. Only the kind of login is taken from it, and no credential leaves this module.
import { z } from 'zod';
import { readStored } from '../../../base/files.ts';
import { codexFiles } from '../settings/locations.ts';

/** These belong to one person, and so have no workspace that could be bound to a region. */
const PERSONAL_PLANS = ['free', 'go', 'plus', 'pro', 'prolite'];

const fileSchema = z.object({
  auth_mode: z.string().nullish(),
  OPENAI_API_KEY: z.string().nullish(),
  tokens: z.object({ id_token: z.string(), account_id: z.string().nullish() }).nullish(),
});
const claimsSchema = z.object({ 'https://api.openai.com/auth': z.object({ chatgpt_plan_type: z.string() }) });

export type Login = { kind: 'key' } | { kind: 'plan'; account?: string; mayHaveWorkspace: boolean };

/** Undefined where there is none, or where Codex keeps it in the system's keychain. */
export function readLogin(home: string): Login | undefined {
  const file = readStored(codexFiles(home).login, fileSchema);
  if (file?.tokens && file.auth_mode !== 'apikey') {
    const { id_token: token, account_id: account } = file.tokens;
    return { kind: 'plan', account: account ?? undefined, mayHaveWorkspace: isOfWorkspace(token) ?? true };
  }
  return file?.OPENAI_API_KEY ? { kind: 'key' } : undefined;
}

/** By the plan that a token of ChatGPT's names. Undefined where it names none. */
export function isOfWorkspace(token: string): boolean | undefined {
  try {
    const claims: unknown = JSON.parse(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
    return !PERSONAL_PLANS.includes(claimsSchema.parse(claims)['https://api.openai.com/auth'].chatgpt_plan_type);
  } catch {
    return undefined;
  }
}
