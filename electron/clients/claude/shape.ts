// The parts of a request from Claude Code on which its cache rests.
import { digestOf } from '../../core/history/history.ts';
import { blocksOf, isRecord, textOf } from '../../core/history/wire.ts';
import type { Shape } from '../../core/use/changes.ts';
import { instructionFilesIn, serverOf } from './preamble.ts';

/** A deferred tool is not in the prompt. */
export function shapeOfTools(tools: unknown): Shape {
  const loaded = (Array.isArray(tools) ? tools : []).filter(isRecord).filter((tool) => !tool.defer_loading);
  const groups = Map.groupBy(loaded, ({ name }) => {
    const server = serverOf(String(name));
    return server === undefined ? String(name) : `mcp__${server}`;
  });
  return [...groups].map(([name, own]) => ({
    ...(name.startsWith('mcp__') ? { cause: 'mcp', name: name.slice('mcp__'.length) } : { cause: 'tools', name }),
    digest: digestOf(JSON.stringify(own.map(({ cache_control: _marker, ...tool }) => tool))),
  }));
}

/** The billing line is not in the prompt, and may change each time. */
export function shapeOfSystem(system: unknown): Shape {
  const blocks = typeof system === 'string' || Array.isArray(system) ? blocksOf(system).filter(isRecord) : [];
  const texts = blocks.map(textOf).filter((text) => !text.startsWith('x-anthropic-billing-header:'));
  return [{ cause: 'system', name: '', digest: digestOf(texts.join('')) }];
}

export function shapeOfThinking(thinking: unknown): Shape {
  const { type, budget_tokens } = isRecord(thinking) ? thinking : {};
  return [{ cause: 'thinking', name: '', digest: JSON.stringify([type ?? 'disabled', budget_tokens]) }];
}

/** From one of the notices with which the client opens a conversation. */
export function shapeOfNotice(notice: string): Shape {
  return instructionFilesIn(notice).map(({ name, text }) => ({ cause: 'instructions', name, digest: digestOf(text) }));
}
