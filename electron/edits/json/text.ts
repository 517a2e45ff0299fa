// Edits of JSON text that leave every other character as it was. jsonc-parser's own `modify` will not do: it
// reformats the neighbours of a change, and of two equal keys it edits the first, where the client reads the last.
import { applyEdits, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

export type JsonPath = readonly string[];

/** Says where the text goes wrong, and how. */
export class JsonFault extends Error {
  constructor(text: string, offset: number, problem: string) {
    const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
    super(`line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${problem}`);
  }
}

const PROBLEMS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidCommentToken: 'no comments are allowed here',
  InvalidSymbol: 'this is not JSON (keys and text need straight double quotes)',
  PropertyNameExpected: 'a key is expected (is there a comma too many before it?)',
  ValueExpected: 'a value is expected (is there a comma too many before it?)',
};

/** As strict as the client, which ignores a whole file for one comment or trailing comma. */
export function parseObject(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: true, allowTrailingComma: false });
  const [first] = errors;
  if (first) {
    const code = printParseErrorCode(first.error);
    throw new JsonFault(text, first.offset, PROBLEMS[code] ?? code.replace(/\B[A-Z]/g, ' $&').toLowerCase());
  }
  if (root?.type !== 'object') throw new JsonFault(text, root?.offset ?? 0, 'the settings must be an object');
  return root;
}

export function nodeAt(text: string, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>(child, parseObject(text));
}

export function valueOf(node: Node | undefined): unknown {
  // `getNodeValue` makes objects with no prototype, which compare unequal to ordinary ones.
  return node && structuredClone(getNodeValue(node));
}

export function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

export function replaceNode(text: string, node: Node, content: string): string {
  return splice(text, node.offset, endOf(node), content);
}

/** Adds a last member to an object, or with no key a last item to an array, laid out like its neighbours. */
export function append(text: string, container: Node, key: string | undefined, value: unknown): string {
  const lead = leadOfMembers(text, container);
  const step = /[\r\n]/.test(lead) ? layoutOf(text).step : '';
  const label = key === undefined ? '' : `${JSON.stringify(key)}:${lead ? ' ' : ''}`;
  const member = label + JSON.stringify(value, null, step).replaceAll('\n', lead);
  const last = container.children?.at(-1);
  if (last) return splice(text, endOf(last), endOf(last), `,${lead}${member}`);
  const inside = container.offset + 1;
  const closesOnOwnLine = /[\r\n]/.test(sourceOf(text, container));
  const tail = closesOnOwnLine || !step ? '' : lead.slice(0, -step.length);
  return splice(text, inside, inside, lead + member + tail);
}

/** Takes out a value, with its key if it has one. The inverse of `append`. */
export function remove(text: string, node: Node): string {
  const member = node.parent?.type === 'property' ? node.parent : node;
  const container = member.parent;
  if (!container?.children) return text;
  const index = container.children.indexOf(member);
  const [before, after] = [container.children[index - 1], container.children[index + 1]];
  if (before) return splice(text, endOf(before), endOf(member), '');
  if (after) return splice(text, member.offset, after.offset, '');
  return splice(text, container.offset + 1, endOf(container) - 1, '');
}

function child(parent: Node | undefined, key: string): Node | undefined {
  if (parent?.type !== 'object') return undefined;
  return parent.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
}

/** The white space that goes before each member. */
function leadOfMembers(text: string, container: Node): string {
  const last = container.children?.at(-1);
  if (last) return lineLead(text, last.offset);
  const { lineEnd, step } = layoutOf(text);
  const ownLead = container.parent ? leadOfMembers(text, enclosing(container)) : lineEnd;
  return /[\r\n]/.test(ownLead) ? ownLead + step : ownLead;
}

function enclosing({ parent }: Node): Node {
  return (parent?.type === 'property' ? parent.parent : parent) as Node;
}

/** The white space before `offset`, less any blank lines. */
function lineLead(text: string, offset: number): string {
  const space = text.slice(text.slice(0, offset).trimEnd().length, offset);
  const lineEnd = Math.max(space.lastIndexOf('\n'), space.lastIndexOf('\r'));
  return space.slice(space.startsWith('\r\n', lineEnd - 1) ? Math.max(lineEnd - 1, 0) : Math.max(lineEnd, 0));
}

function layoutOf(text: string): { lineEnd: string; step: string } {
  return { lineEnd: /\r\n|\r|\n/.exec(text)?.[0] ?? '\n', step: /[\r\n]([ \t]{1,10})"/.exec(text)?.[1] ?? '  ' };
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, from: number, to: number, content: string): string {
  return applyEdits(text, [{ offset: from, length: to - from, content }]);
}
