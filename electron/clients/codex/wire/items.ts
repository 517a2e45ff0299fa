// Translates Codex's items into the history's inner shape, one message for each item. An item that is not understood
// becomes a block of an unknown type, which every checkpoint leaves in its place.
// Stored anchors are hashes of these blocks, so a change here costs each open session its checkpoint.
import { type Block, blocksOf, type Message } from '../../../core/history/wire.ts';
import { objectIn, parseObject } from '../../http/values.ts';
import { isNotice } from '../dialect/notices.ts';
import { unwrapOutput } from '../dialect/output.ts';
import { type Item, partsIn, textIn } from './request.ts';

/** The member in which Codex labels an item. The model never reads it. */
export const LABELS = 'internal_chat_message_metadata_passthrough';

const translated = new WeakMap<Item, Message>();
const frozen = new WeakMap<Message, Message>();

/** For the items after the preamble. The same item gives the same message again, so the history reuses its work. */
export function messagesOf(items: readonly Item[]): Message[] {
  const messages: Message[] = [];
  for (const item of items) {
    const message = translated.get(item) ?? messageOf(item, messages);
    translated.set(item, message);
    messages.push(message);
  }
  // Nobody knows whether a summary survives a change before it. No checkpoint changes what comes before the first reply,
  // so nothing up to there may count as a reply.
  const summary = items.findLastIndex(({ type }) => type === 'compaction');
  return messages.map((message, index) =>
    index < summary && message.role === 'assistant' ? asNotice(message) : message,
  );
}

function asNotice(message: Message): Message {
  const notice = frozen.get(message) ?? { ...message, role: 'system' };
  frozen.set(message, notice);
  return notice;
}

function messageOf(item: Item, earlier: readonly Message[]): Message {
  switch (item.type ?? 'message') {
    case 'message':
      return {
        role: roleOf(item),
        content: partsIn(item.content).length > 0 ? partsIn(item.content).map(blockOf) : [unknown(item)],
      };
    case 'reasoning':
      return { role: 'assistant', content: [{ type: 'thinking', signature: signatureOf(item) }] };
    case 'function_call':
    case 'custom_tool_call':
      return { role: 'assistant', content: [callOf(item) ?? unknown(item)] };
    case 'function_call_output':
    case 'custom_tool_call_output':
      return { role: 'user', content: [resultOf(item, earlier) ?? unknown(item)] };
    default:
      return { role: String(item.type).endsWith('_call') ? 'assistant' : 'system', content: [unknown(item)] };
  }
}

function unknown({ id: _id, status: _status, [LABELS]: _labels, type, ...fields }: Item): Block {
  return { type: `codex_${String(type)}`, fields };
}

/** Codex also speaks in the user's role, as with AGENTS.md. Such a message is a notice, and no prompt. */
function roleOf(item: Item): Message['role'] {
  if (item.role !== 'user') return item.role === 'assistant' ? 'assistant' : 'system';
  const kinds = objectIn(item[LABELS]).content_item_kinds;
  const isTyped = (part: Item, index: number): boolean => {
    const kind: unknown = Array.isArray(kinds) ? kinds[index] : undefined;
    return !isNotice(textIn(part) ?? '') && (typeof kind !== 'string' || /^(user\.|unknown$)/.test(kind));
  };
  return partsIn(item.content).some(isTyped) ? 'user' : 'system';
}

const DATA_URL = /^data:([\w/.+-]{1,50});base64,/;

function blockOf(part: Item): Block {
  const text = textIn(part);
  if (text !== undefined) return { type: 'text', text };
  if (part.type !== 'input_image') return unknown(part);
  const url = String(part.image_url);
  const [opening, media_type] = DATA_URL.exec(url) ?? [];
  return { type: 'image', source: opening ? { type: 'base64', media_type, data: url.slice(opening.length) } : { url } };
}

/** About this much of any ciphertext is its envelope, which is not billed. */
const ENVELOPE_CHARACTERS = 800;
const LEAST_SIGNATURE_CHARACTERS = 64;

/** Tells one reasoning item from another, and its length gives the item's size. */
export function signatureOf({ encrypted_content: sealed, id }: Item): string {
  if (typeof sealed !== 'string') return String(id);
  return sealed.slice(-Math.max(LEAST_SIGNATURE_CHARACTERS, sealed.length - ENVELOPE_CHARACTERS));
}

function callOf({ type, call_id: id, name, namespace, input, arguments: written }: Item): Block | undefined {
  const text = type === 'function_call' ? written : input;
  if (typeof id !== 'string' || typeof name !== 'string' || typeof text !== 'string') return undefined;
  // With `notify`, a script sends any number of outputs at any later time, and each needs its call to be there.
  if (name === 'exec' && /\bnotify\s*\(/.test(text)) return undefined;
  return {
    type: 'tool_use',
    id,
    name: typeof namespace === 'string' && namespace !== 'functions' ? `${namespace}.${name}` : name,
    input: (type === 'function_call' && parseObject(text)) || { input: text },
  };
}

/** Undefined unless it answers a call of the latest reply. */
function resultOf({ call_id: id, output }: Item, earlier: readonly Message[]): Block | undefined {
  const call = callInLatestReply(id, earlier);
  if (!call) return undefined;
  const result = { type: 'tool_result', tool_use_id: call.id };
  const parts = partsIn(output);
  const texts = parts.flatMap((part) => textIn(part) ?? []);
  if (texts.length < parts.length) return { ...result, content: parts.map(blockOf) };
  const { text, failed } = unwrapOutput(texts, call);
  return { ...result, content: text, ...(failed && { is_error: true }) };
}

function callInLatestReply(id: unknown, messages: readonly Message[]): Block | undefined {
  let index = messages.findLastIndex(({ role }) => role === 'assistant');
  for (; messages[index]?.role === 'assistant'; index--) {
    const [block] = blocksOf(messages[index]?.content);
    if (block?.type === 'tool_use' && block.id === id) return block;
  }
  return undefined;
}
