// What a script tells the mock's model to answer, with shorthand for Codex's tools.
import type { Fault } from '../script.ts';
import { type Item, isOutput, partsOf, type ResponsesRequest, textIn } from './request.ts';

export interface ResponsesReply {
  /** Tokens of sealed reasoning to put first. */
  reasoning?: number;
  text?: string;
  /** Calls, or items of any other kind. The mock gives each its ids. */
  items?: Item[];
  fault?: Fault;
}

/** Stands in for the model. It is asked only about requests that the API would accept. */
export type ResponsesModel = (request: ResponsesRequest) => ResponsesReply | Promise<ResponsesReply>;

/** Every step reasons first, because reasoning is what a careless rewrite loses. */
const REASONING_TOKENS = 60;

const calling = (item: Item): ResponsesReply => ({ reasoning: REASONING_TOKENS, items: [item] });

/** JavaScript for Codex's `exec` tool, which is how current models call the others. */
export function script(source: string): ResponsesReply {
  return calling({ type: 'custom_tool_call', name: 'exec', input: source });
}

export function shell(cmd: string): ResponsesReply {
  return script(`text(await tools.exec_command(${JSON.stringify({ cmd, login: false })}))`);
}

/** Replaces whole lines of a file. */
export function patch(path: string, from: string, to: string): ResponsesReply {
  const marked = (sign: string, text: string): string[] => text.split('\n').map((line) => sign + line);
  const lines = ['*** Begin Patch', `*** Update File: ${path}`, '@@', ...marked('-', from), ...marked('+', to)];
  return script(`text(await tools.apply_patch(${JSON.stringify([...lines, '*** End Patch'].join('\n'))}))`);
}

/** A call with no script around it, as older models make all of theirs. */
export function callFunction(name: string, input: Record<string, unknown>, namespace?: string): ResponsesReply {
  return calling({ type: 'function_call', name, namespace, arguments: JSON.stringify(input) });
}

export function spawnAgent(name: string, task: string, history: 'all' | 'none' = 'all'): ResponsesReply {
  return callFunction('spawn_agent', { task_name: name, message: task, fork_turns: history }, 'collaboration');
}

export function waitForAgent(): ResponsesReply {
  return callFunction('wait_agent', { timeout_ms: 120_000 }, 'collaboration');
}

export function answer(text: string): ResponsesReply {
  return { reasoning: REASONING_TOKENS, text };
}

/** What a `shell` step printed, given its output item. Any other output is given as it is. */
export function printedBy(output: Item): string {
  try {
    const result = JSON.parse(partsOf(output).at(-1)?.text ?? '') as { output?: string };
    return result.output ?? textIn(output);
  } catch {
    return textIn(output);
  }
}

/** What the newest call printed. */
export function lastPrinted({ body }: ResponsesRequest): string {
  const output = body.input.findLast(isOutput);
  return output ? printedBy(output) : '';
}
