// What the Responses API answers with a 400.
import { type Prompt, readPrompt } from './prompt.ts';
import { bodySchema, type Item, isCall, isOutput, isReasoning, partsOf, type ResponsesBody } from './request.ts';
import { unseal } from './seal.ts';

export interface Refusal {
  code: string;
  message: string;
}

export type Verdict = { refusal: Refusal } | { refusal: undefined; body: ResponsesBody; prompt: Prompt };

const WINDOW_TOKENS = 1_000_000;

const invalid = (message: string): Refusal => ({ code: 'invalid_value', message });

function* unpairedCalls(input: readonly Item[]): Iterable<Refusal> {
  const made = new Set<unknown>();
  const awaited = new Map<unknown, string>();
  for (const item of input) {
    const { call_id: id, type } = item;
    if (isCall(item)) {
      if (made.has(id)) yield invalid(`The call id ${id} is used twice.`);
      made.add(id);
      awaited.set(id, `${type}_output`);
    } else if (isOutput(item)) {
      if (awaited.get(id) !== type) yield invalid(`No call matches the ${type} ${id}.`);
      awaited.delete(id);
    }
  }
  for (const id of awaited.keys()) yield invalid(`The call ${String(id)} has no output.`);
}

function* repeatedIds(input: readonly Item[]): Iterable<Refusal> {
  const seen = new Set<string>();
  for (const { id } of input) {
    if (!id) continue;
    if (seen.has(id)) yield invalid(`Two items have the id ${id}.`);
    seen.add(id);
  }
}

function* brokenSeals(input: readonly Item[]): Iterable<Refusal> {
  for (const [index, item] of input.entries()) {
    if (!isReasoning(item) && item.type !== 'compaction') continue;
    const sealed = unseal(item);
    if (!sealed || (item.id && item.id !== sealed.id)) {
      yield { code: 'invalid_encrypted_content', message: `The content of ${item.id} could not be verified.` };
    } else if (sealed.next && sealed.next !== input[index + 1]?.type) {
      yield invalid(`The reasoning ${item.id} came without the ${sealed.next} that followed it.`);
    }
  }
}

/** An item's id ends with that of the reasoning which led to it. With no id, the item can stand alone. */
function* lostReasoning(input: readonly Item[]): Iterable<Refusal> {
  const ids = new Set(input.map(({ id }) => id));
  for (const { id } of input) {
    const reasoning = /_(rs_\w+)$/.exec(id ?? '')?.[1];
    if (reasoning && !ids.has(reasoning)) yield invalid(`The item ${id} came without its reasoning.`);
  }
}

function* misplacedParts(input: readonly Item[]): Iterable<Refusal> {
  for (const item of input) {
    if (item.type !== 'message' && !isOutput(item)) continue;
    if (item.type === 'message' && !item.role) yield invalid('A message has no role.');
    const allowed = item.role === 'assistant' ? /^(output_text|refusal)$/ : /^(input_|encrypted_content$)/;
    for (const { type } of partsOf(item)) {
      if (!allowed.test(type)) yield invalid(`A part of type ${type} may not be in ${item.role ?? item.type} content.`);
    }
  }
}

function* misplacedTrigger(input: readonly Item[]): Iterable<Refusal> {
  if (input.slice(0, -1).some(({ type }) => type === 'compaction_trigger'))
    yield invalid('A compaction_trigger must be the last item.');
}

const RULES = [unpairedCalls, repeatedIds, brokenSeals, lostReasoning, misplacedParts, misplacedTrigger];

export function judge(json: unknown, onPlan: boolean, window = WINDOW_TOKENS): Verdict {
  const { data: body, error } = bodySchema.safeParse(json);
  if (!body) return { refusal: invalid(`${error.issues[0]?.path.join('.') || 'body'}: ${error.issues[0]?.message}`) };
  for (const rule of RULES) {
    const [refusal] = rule(body.input);
    if (refusal) return { refusal };
  }
  const prompt = readPrompt(body);
  if (onPlan && (body.prompt_cache_options || prompt.positions.some(({ hasBreakpoint }) => hasBreakpoint)))
    return { refusal: { code: 'unsupported_parameter', message: 'A plan takes no cache options.' } };
  if (prompt.tokens > window)
    return { refusal: { code: 'context_length_exceeded', message: 'The input exceeds the context window.' } };
  return { refusal: undefined, body, prompt };
}
