import { hash } from 'node:crypto';
import type { Block } from '../../core/history/wire.ts';

/** What a thinking block's signature records. It is all in the signature, so a restarted mock still checks it. */
export interface Binding {
  id: string;
  model: string;
  /** The digest of the system prompt, the tools and every earlier message, less their thinking. */
  prefix: string;
  /** The id of the thinking block before it, if the request had one. */
  previous: string | null;
  /** Whether it directly follows, or is directly followed by, another thinking block. */
  joinsPrevious: boolean;
  joinsNext: boolean;
  textDigest: string;
  tokens: number;
}

/** A real signature carries the reasoning, so its length grows with it. */
const BYTES_PER_TOKEN = 3;
const DIGEST_LENGTH = 16;

export function digest(text: string): string {
  return hash('sha256', text, 'base64url').slice(0, DIGEST_LENGTH);
}

export function sign(binding: Binding): string {
  const payload = JSON.stringify(binding).padEnd(binding.tokens * BYTES_PER_TOKEN);
  return Buffer.from(digest(payload) + payload).toString('base64');
}

/** Undefined for a signature that the mock did not make, or that was altered. */
export function bindingOf(block: Block): Binding | undefined {
  const signature = block.type === 'redacted_thinking' ? block.data : block.signature;
  if (typeof signature !== 'string') return undefined;
  const decoded = Buffer.from(signature, 'base64').toString();
  const payload = decoded.slice(DIGEST_LENGTH);
  return decoded.startsWith(digest(payload)) ? (JSON.parse(payload) as Binding) : undefined;
}

export function textDigestOf(block: Block): string {
  return digest(typeof block.thinking === 'string' ? block.thinking : '');
}
