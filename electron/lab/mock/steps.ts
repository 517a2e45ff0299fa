// Shorthand for scripts. Every step thinks first, because thinking is what a careless rewrite invalidates.
import type { MockRequest, Reply } from './script.ts';

const THINKING_TOKENS = 60;

export function call(name: string, input: Record<string, unknown>): Reply {
  return { thinking: THINKING_TOKENS, calls: [{ name, input }] };
}

export function read(path: string, range?: { offset: number; limit: number }): Reply {
  return call('Read', { file_path: path, ...range });
}

export function edit(path: string, from: string, to: string): Reply {
  return call('Edit', { file_path: path, old_string: from, new_string: to });
}

export function write(path: string, content: string): Reply {
  return call('Write', { file_path: path, content });
}

export function bash(command: string): Reply {
  return call('Bash', { command });
}

export function delegate(
  description: string,
  prompt: string,
  where: 'foreground' | 'background' = 'foreground',
): Reply {
  return call('Agent', {
    description,
    prompt,
    subagent_type: 'general-purpose',
    run_in_background: where === 'background',
  });
}

/** A subagent's last step. In auto mode the client gives it a tool for its report, and otherwise takes its answer. */
export function handBack(report: string): (request: MockRequest) => Reply {
  const tool = 'SubagentHandback';
  return ({ body }) =>
    body.tools?.some(({ name }) => name === tool) ? call(tool, { message: report }) : answer(report);
}

/** Several steps' calls in one reply. */
export function together(...steps: Reply[]): Reply {
  return { thinking: THINKING_TOKENS, calls: steps.flatMap(({ calls = [] }) => calls) };
}

export function answer(text: string): Reply {
  return { thinking: THINKING_TOKENS, text };
}
