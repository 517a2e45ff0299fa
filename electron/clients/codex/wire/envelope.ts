// What a request says of itself beside its history: which tools and instructions, and which settings.
import type { Envelope } from '../../../core/engine/request.ts';
import type { Reader } from '../../../core/history/dialect.ts';
import { digestOf } from '../../../core/history/history.ts';
import { tokensIn } from '../../../core/history/tokens.ts';
import { type Headers, headerOf } from '../../http/headers.ts';
import { objectIn } from '../../http/values.ts';
import { READERS } from '../dialect/tools.ts';
import { turnMetadataIn } from './identity.ts';
import { type Item, type ParsedRequest, partsIn, preambleLength, textIn } from './request.ts';

interface Piece {
  label: string;
  text: string;
}

interface Measured {
  digest: string;
  tokens: number;
  tools: Item[];
}

export function fieldOf({ fields }: ParsedRequest, name: string): unknown {
  return fields.get(name)?.value;
}

/** Current models get their tools and instructions as items. Older ones get them as members of the request. */
function preambleItems(request: ParsedRequest): (Item | unknown[])[] {
  const [instructions, tools] = [fieldOf(request, 'instructions'), fieldOf(request, 'tools')];
  return [
    ...(typeof instructions === 'string' ? [{ content: instructions }] : []),
    ...(Array.isArray(tools) ? [tools] : []),
    ...request.messages.slice(0, preambleLength(request.messages)),
  ];
}

/** A namespace is a list of tools among the tools. */
function toolsIn(item: Item | unknown[]): Item[] {
  const tools: unknown = Array.isArray(item) ? item : item.tools;
  return Array.isArray(tools)
    ? tools.map(objectIn).flatMap((tool) => (tool.type === 'namespace' ? toolsIn(tool) : [tool]))
    : [];
}

export function piecesOf(item: Item | unknown[]): Piece[] {
  const texts = Array.isArray(item) ? [] : partsIn(item.content).flatMap((part) => textIn(part) ?? []);
  return [
    ...texts.map((text) => ({ label: labelOfInstructions(text), text })),
    ...toolsIn(item).map((tool) => ({ label: `Tool: ${String(tool.name ?? tool.type)}`, text: JSON.stringify(tool) })),
  ];
}

/** All but the system prompt open with a tag, such as `<skills_instructions>`. */
function labelOfInstructions(text: string): string {
  const tag = /^<([a-z_ ]{1,40}?)(?:[_ ]instructions)?>/.exec(text)?.[1];
  return tag ? `Instructions: ${tag.replaceAll('_', ' ')}` : 'System prompt';
}

export function preambleOf(request: ParsedRequest): Piece[] {
  return preambleItems(request).flatMap(piecesOf);
}

const measured = new WeakMap<object, Measured>();

function measure(item: Item | unknown[]): Measured {
  const known = measured.get(item);
  if (known) return known;
  const text = piecesOf(item)
    .map((piece) => piece.text)
    .join('\n');
  const result = { digest: digestOf(text), tokens: tokensIn(text.length), tools: toolsIn(item) };
  measured.set(item, result);
  return result;
}

export function hasTools(request: ParsedRequest): boolean {
  return preambleItems(request).some((item) => measure(item).tools.length > 0);
}

/** A script reaches the shell only where its tool's description offers it. */
function readerAmong(tools: readonly Item[]): Reader | undefined {
  const named = ({ tool }: Reader): Item | undefined => tools.find(({ name }) => name === tool);
  if (named(READERS.direct)) return READERS.direct;
  return String(named(READERS.script)?.description).includes(READERS.direct.tool) ? READERS.script : undefined;
}

export function envelopeOf(request: ParsedRequest, headers: Headers): Envelope {
  const preamble = preambleItems(request).map(measure);
  const settings = ['reasoning', 'text', 'parallel_tool_calls'].map((name) => fieldOf(request, name));
  return {
    preambleKey: digestOf(JSON.stringify([preamble.map(({ digest }) => digest), settings])),
    preambleTokens: preamble.reduce((sum, { tokens }) => sum + tokens, 0),
    reader: readerAmong(preamble.flatMap(({ tools }) => tools)),
    // A review can name the reply that it judges, and what the server then reads of the request is not known.
    // So every call stays, unless the client says that auto-review is off.
    deepestFold: turnMetadataIn(headers).auto_review_enabled === false ? undefined : 'notices',
    bindsThinking: true,
    manualThinking: false,
    continues: false,
    clientVersion: /^[\d.]{1,20}/.exec(headerOf(headers, 'version') ?? '')?.[0],
  };
}
