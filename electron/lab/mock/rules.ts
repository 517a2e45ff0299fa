// Each rule yields the API's complaints about one subject, in the API's words, because clients match on them.
import { blocksOf, isRecord, isThinking, textOf } from '../../core/history/wire.ts';
import { traitsOf } from './models.ts';
import type { Prompt } from './prompt.ts';
import type { PlacedBlock, RequestBody, Turn } from './request.ts';
import { placedBlocks, turnsOf } from './request.ts';
import type { Binding } from './signature.ts';
import { bindingOf, textDigestOf } from './signature.ts';

type Rule = (body: RequestBody, prompt: Prompt) => Iterable<string>;

const MAX_MARKERS = 4;
const ID_PATTERN = /^[a-zA-Z0-9_-]+$/;

function* roles({ model, messages }: RequestBody): Iterable<string> {
  const traits = traitsOf(model);
  for (const [index, { role, content, output_config }] of messages.entries()) {
    if (role === 'system' && !traits.takesSystemMessages) {
      yield `messages.${index}: role 'system' is not supported on this model`;
    }
    if (content.length > 0) continue;
    if (role !== 'system') yield `messages.${index}: ${role} messages must have non-empty content`;
    else if (!output_config) yield `messages.${index}: system content must contain at least one block`;
  }
  const turns = turnsOf(messages);
  if (turns[0]?.role !== 'user' && turns[0]?.blocks[0]?.block.type !== 'compaction') {
    yield 'messages.0: the first message must use the "user" role';
  }
  for (const [index, { role, path, blocks }] of turns.entries()) {
    const last = blocks.at(-1)?.block;
    if (role === 'assistant' && last && isThinking(last)) {
      yield `${path}: The final block in an assistant message cannot be \`thinking\`.`;
    }
    if (role !== 'system') continue;
    const before = turns[index - 1];
    if (before?.role !== 'user' && !before?.blocks.at(-1)?.block.type.endsWith('_tool_result')) {
      yield `${path}: role 'system' must follow a 'user' message`;
    }
    if (turns[index + 1]?.role === 'user') {
      yield `${path}: role 'system' must precede an 'assistant' message or end the array`;
    }
  }
  if (turns.at(-1)?.role === 'assistant' && !traits.takesPrefill) {
    yield 'This model does not support assistant message prefill. The conversation must end with a user message.';
  }
}

const ROLE_OF_BLOCK: Record<string, Turn['role']> = {
  tool_use: 'assistant',
  thinking: 'assistant',
  redacted_thinking: 'assistant',
  tool_result: 'user',
  tool_addition: 'system',
  tool_removal: 'system',
};

function* contents({ messages }: RequestBody): Iterable<string> {
  for (const { role, blocks } of turnsOf(messages)) {
    for (const { block, path } of blocks) {
      if ((ROLE_OF_BLOCK[block.type] ?? role) !== role)
        yield `${path}: \`${block.type}\` cannot be in a ${role} message`;
      if (block.type === 'text' && !block.text?.trim()) {
        yield `${path}: text content blocks must contain non-whitespace text`;
      }
      if (!textOf(block).isWellFormed()) yield 'The request body is not valid JSON: no low surrogate in string';
      if (block.type !== 'tool_result' || !block.is_error) continue;
      if (!block.content?.length) yield `${path}: content cannot be empty if \`is_error\` is true`;
      if (blocksOf(block.content).some((part) => part.type !== 'text')) {
        yield `${path}: all content must be type \`text\` if \`is_error\` is true`;
      }
    }
  }
}

function ofType(turn: Turn | undefined, type: string): PlacedBlock[] {
  return turn?.blocks.filter(({ block }) => block.type === type) ?? [];
}

function* pairing({ messages }: RequestBody): Iterable<string> {
  const turns = turnsOf(messages);
  const used = new Set<string>();
  const running = new Set<string | undefined>();
  for (const [index, turn] of turns.entries()) {
    const calls = ofType(turn, 'tool_use');
    for (const { block, path } of calls) {
      const id = block.id ?? '';
      if (!ID_PATTERN.test(id)) yield `${path}.tool_use.id: String should match pattern '${ID_PATTERN.source}'`;
      if (!isRecord(block.input)) yield `${path}.tool_use.input: Input should be an object`;
      if (used.has(id)) yield `${path}: \`tool_use\` ids must be unique`;
      used.add(id);
    }

    const next = turns[index + 1]?.blocks ?? [];
    const firstOther = next.findIndex(({ block }) => block.type !== 'tool_result');
    const leading = new Set(
      next.slice(0, firstOther < 0 ? undefined : firstOther).map(({ block }) => block.tool_use_id),
    );
    const unanswered = calls.map(({ block }) => block.id).filter((id) => !leading.has(id));
    if (unanswered.length > 0) {
      yield `${turn.path}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${unanswered.join(', ')}.`;
    }

    const asked = new Set(ofType(turns[index - 1], 'tool_use').map(({ block }) => block.id));
    const answered = new Set<string | undefined>();
    for (const { block, path } of ofType(turn, 'tool_result')) {
      const id = block.tool_use_id;
      if (answered.has(id)) yield `${path}: each tool_use must have a single result. Found several with id: ${id}`;
      if (!running.delete(id) && !asked.has(id)) {
        yield `${path}: unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${id}.`;
      }
      answered.add(id);
      if (block.status === 'running') running.add(id);
    }
  }
}

function* serverCalls({ messages }: RequestBody): Iterable<string> {
  const turns = turnsOf(messages).filter(({ role }) => role === 'assistant');
  const pending = new Map<string | undefined, PlacedBlock>();
  for (const placed of turns.flatMap(({ blocks }) => blocks)) {
    const { type, id, tool_use_id } = placed.block;
    if (type.endsWith('_tool_use')) pending.set(id, placed);
    if (type.endsWith('_tool_result') && !pending.delete(tool_use_id)) {
      yield `${placed.path}: unexpected \`tool_use_id\` found in \`${type}\` blocks: ${tool_use_id}.`;
    }
  }
  // A server call may wait for the client's own calls in the newest reply.
  const waiting = ofType(turns.at(-1), 'tool_use').length > 0 ? turns.at(-1)?.blocks : [];
  for (const placed of pending.values()) {
    const { name, id } = placed.block;
    if (waiting?.includes(placed)) continue;
    yield `${placed.path}: \`${name}\` tool use with id \`${id}\` was found without a corresponding ${name}_tool_result block`;
  }
}

function* toolReferences({ tools = [] }: RequestBody, { pieces }: Prompt): Iterable<string> {
  if (tools.length > 0 && tools.every((tool) => tool.defer_loading)) {
    yield 'At least one tool must have defer_loading=false.';
  }
  for (const part of pieces.flatMap(({ block }) => (block.type === 'tool_result' ? blocksOf(block.content) : []))) {
    if (part.type === 'tool_reference' && !tools.some((tool) => tool.name === part.tool_name)) {
      yield `Tool reference '${String(part.tool_name)}' not found in available tools`;
    }
  }
}

function* markers({ messages }: RequestBody, { pieces }: Prompt): Iterable<string> {
  for (const [index, message] of messages.entries()) {
    for (const { block, path } of placedBlocks(message, index)) {
      if (block.type === 'tool_result' && blocksOf(block.content).some((part) => part.cache_control)) {
        yield `${path}: cache_control may not be specified within \`tool_result.content\``;
      }
      if (!block.cache_control) continue;
      if (isThinking(block)) yield `${path}.${block.type}.cache_control: Extra inputs are not permitted`;
      if (message.clear_at) yield `${path}: cache_control cannot be set on a message with \`clear_at\``;
    }
  }
  const marked = pieces.filter((piece) => piece.marker);
  if (marked.length > MAX_MARKERS) {
    yield `A maximum of ${MAX_MARKERS} blocks with cache_control may be provided. Found ${marked.length}.`;
  }
  for (const [index, { marker, path }] of marked.entries()) {
    if (marker === '1h' && marked[index - 1]?.marker === '5m') {
      yield `${path}.cache_control.ttl: a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block`;
    }
  }
}

function* thinking({ model }: RequestBody, { pieces }: Prompt): Iterable<string> {
  let previous: Binding | undefined;
  for (const [index, { block, path, prefix }] of pieces.entries()) {
    if (!isThinking(block)) continue;
    const invalid = `${path}: Invalid \`signature\` in \`thinking\` block`;
    const binding = bindingOf(block);
    if (!binding) return yield invalid;

    const joins = (offset: number): boolean => isThinking(pieces[index + offset]?.block ?? { type: 'none' });
    const keepsItsRun = binding.joinsPrevious === joins(-1) && binding.joinsNext === joins(1);
    if (!keepsItsRun || binding.textDigest !== textDigestOf(block)) {
      yield `${path}: \`thinking\` or \`redacted_thinking\` blocks in the latest assistant message cannot be modified.`;
    }
    // The oldest blocks may be left out, so the first one sent is free to name a predecessor that is missing.
    const followsItsOwn = !previous || binding.previous === previous.id;
    if (traitsOf(model).bindsThinking && (binding.prefix !== prefix || !followsItsOwn)) {
      yield `${invalid}. The block is bound to a different conversation. Remove the block, or set \`thinking.block_binding.prefix_mismatch_behavior\` to "drop_block".`;
    }
    previous = binding;
  }
}

function* parameters({ model, output_config }: RequestBody): Iterable<string> {
  if (isRecord(output_config) && output_config.effort && !traitsOf(model).takesEffort) {
    yield 'This model does not support the effort parameter.';
  }
}

export const RULES: readonly Rule[] = [
  parameters,
  roles,
  contents,
  pairing,
  serverCalls,
  toolReferences,
  markers,
  thinking,
];
