// In code mode the model calls tools by writing JavaScript. This reads a script that is one plain call: it passes
// literals to one tool, and at most prints the result as it is. Any other script may do anything, and is not understood.
import { type AnyNode, parse } from 'acorn';

export interface PlainCall {
  tool: string;
  argument: unknown;
  /** The script prints the tool's result, or that result's `output`, and nothing else. */
  printsResult: boolean;
}

/** Stand for values that are known only once the script has run. */
const RESULT = Symbol('the result');
const PRINTABLE = Symbol("the result's output, or the result as JSON");

const LONGEST_SCRIPT = 1_000_000;

interface Run {
  names: Map<string, unknown>;
  call?: PlainCall;
}

/** Undefined for a script that is not a plain call, or not JavaScript. */
export function plainCallIn(script: string): PlainCall | undefined {
  if (script.length > LONGEST_SCRIPT) return undefined;
  const run: Run = { names: new Map() };
  try {
    for (const statement of parse(script, { ecmaVersion: 'latest', sourceType: 'module' }).body) follow(statement, run);
    return run.call;
  } catch {
    return undefined;
  }
}

function notPlain(): never {
  throw new SyntaxError('not a plain call');
}

function follow(statement: AnyNode, run: Run): void {
  if (statement.type === 'EmptyStatement') return;
  if (statement.type === 'ExpressionStatement') return void valueOf(statement.expression, run);
  if (statement.type !== 'VariableDeclaration') notPlain();
  for (const { id, init } of statement.declarations) {
    if (id.type !== 'Identifier' || !init) notPlain();
    run.names.set(id.name, valueOf(init, run));
  }
}

function valueOf(node: AnyNode, run: Run): unknown {
  switch (node.type) {
    case 'Literal':
      return node.regex || node.bigint ? notPlain() : node.value;
    case 'TemplateLiteral':
      return node.expressions.length === 0 ? node.quasis[0]?.value.cooked : notPlain();
    case 'TaggedTemplateExpression':
      return nameOf(node.tag) === 'String.raw' && node.quasi.expressions.length === 0
        ? node.quasi.quasis[0]?.value.raw
        : notPlain();
    case 'Identifier':
      return run.names.has(node.name) ? run.names.get(node.name) : notPlain();
    case 'ArrayExpression':
      return node.elements.map((element) => literalOf(element ?? notPlain(), run));
    case 'ObjectExpression':
      return Object.fromEntries(node.properties.map((property) => entryOf(property, run)));
    case 'MemberExpression':
      return !node.computed && nameOf(node.property) === 'output' && valueOf(node.object, run) === RESULT
        ? PRINTABLE
        : notPlain();
    case 'AwaitExpression':
      return toolCall(node.argument, run);
    case 'CallExpression':
      return helperCall(
        nameOf(node.callee),
        node.arguments.map((argument) => valueOf(argument, run)),
        run,
      );
    default:
      return notPlain();
  }
}

function literalOf(node: AnyNode, run: Run): unknown {
  const value = valueOf(node, run);
  return typeof value === 'symbol' ? notPlain() : value;
}

function entryOf(node: AnyNode, run: Run): [string, unknown] {
  if (node.type !== 'Property' || node.computed) notPlain();
  return [nameOf(node.key) || String(literalOf(node.key, run)), literalOf(node.value, run)];
}

/** Such as `text` or `tools.exec_command`. Empty for any other expression. */
function nameOf(node: AnyNode): string {
  if (node.type === 'Identifier') return node.name;
  return node.type === 'MemberExpression' && !node.computed ? `${nameOf(node.object)}.${nameOf(node.property)}` : '';
}

function toolCall(node: AnyNode, run: Run): unknown {
  if (node.type !== 'CallExpression' || node.arguments.length > 1) notPlain();
  const tool = /^tools\.(\w+)$/.exec(nameOf(node.callee))?.[1];
  const argument = node.arguments[0] && literalOf(node.arguments[0], run);
  if (!tool || run.call) notPlain();
  run.call = { tool, argument, printsResult: false };
  return RESULT;
}

function helperCall(name: string, [value, replacer = null]: unknown[], { call }: Run): unknown {
  if (name === 'JSON.stringify' && value === RESULT && replacer === null) return PRINTABLE;
  if (name !== 'text' || typeof value !== 'symbol' || !call || call.printsResult) notPlain();
  call.printsResult = true;
  return undefined;
}
