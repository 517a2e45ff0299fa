import { digest } from '../signature.ts';
import type { Item } from './request.ts';

/** What the mock puts in an item's `encrypted_content`. It is all there, so a restarted mock still checks it. */
export interface Sealed {
  id: string;
  tokens: number;
  /** For reasoning: the digest of all that came before it, and the type of the item that followed it. */
  prefix?: string;
  next?: string;
}

/** Real ciphertext has a fixed wrapper, and grows with what it holds. These are before base64. */
const WRAPPER_BYTES = 600;
const BYTES_PER_TOKEN = 3.75;
const DIGEST_LENGTH = digest('').length;

export function seal(sealed: Sealed): string {
  const payload = JSON.stringify(sealed).padEnd(WRAPPER_BYTES + sealed.tokens * BYTES_PER_TOKEN);
  return Buffer.from(digest(payload) + payload).toString('base64url');
}

/** Undefined for content that the mock did not make, or that was altered. */
export function unseal(item: Item): Sealed | undefined {
  const decoded = Buffer.from(item.encrypted_content ?? '', 'base64url').toString();
  const payload = decoded.slice(DIGEST_LENGTH);
  return decoded.startsWith(digest(payload)) ? (JSON.parse(payload) as Sealed) : undefined;
}
