// Whatever happens while a checkpoint's work is paused must leave the same request as if it had happened before.
import { expect, test } from 'vitest';
import { source } from '../support/chores.ts';
import { type Made, messagesOf, numbered } from '../support/rounds.ts';
import { NO_USAGE } from '../../shared/usage.ts';
import { withoutPause } from '../../electron/core/work.ts';
import { DEFAULT_POLICY } from '../../electron/store/default-policy.ts';
import { claudeClient } from '../../electron/clients/claude/wire/client.ts';
import { createEngine } from '../../electron/core/engine/engine.ts';
import { createVolatileMemory } from '../../electron/core/engine/volatile-memory.ts';

const READS = Array.from(
  { length: 12 },
  (_, index): Made => ['Read', { file_path: `/p/${index}.js` }, numbered(source(`file${index}`, 3000))],
);
const REPLY: any = { status: 200, usage: { ...NO_USAGE, input: 9000 }, signatures: [], extraUsage: [], priceFactor: 1 };

function start() {
  const [incidents, stored, policy] = [[], { memory: createVolatileMemory() }, { ...DEFAULT_POLICY }];
  const engine = createEngine(claudeClient, {
    memory: new Proxy(stored.memory, { get: (_, name) => stored.memory[name] }),
    policyFor: () => ({ ...policy }),
    record() {},
    report: (incident) => incidents.push(incident),
  });
  function prepare(rounds: number, strategy) {
    policy.strategy = strategy;
    const request = {
      model: 'claude-opus-5-6',
      tools: [{ name: 'Read' }],
      messages: messagesOf(...READS.slice(0, rounds)),
    };
    const body = Buffer.from(JSON.stringify(request));
    return engine.prepare({
      route: 'reply',
      headers: { 'x-claude-code-session-id': 's' },
      body,
      holdBody: () => () => {},
      at: 0,
    });
  }
  function erase() {
    stored.memory = createVolatileMemory();
    engine.forget(['s']);
  }
  return { prepare, erase, incidents };
}

/** The request, with `interrupt` called at that pause. Undefined where the work has fewer. */
function sentAfter(pause: number, interrupt) {
  const { prepare, erase, incidents } = start();
  const earlier = withoutPause(prepare(5, 'project'));
  const background = earlier.sent();
  const work = prepare(12, 'constant');
  for (let step = 0; step < pause; step++) if (work.next().done) return undefined;
  interrupt({ earlier, background, erase });
  const text = Buffer.concat(withoutPause(work).body).toString();
  expect(incidents).toEqual([]);
  return text;
}

test.each([
  ["an earlier call's reply ends", ({ earlier }) => earlier.finish(REPLY)],
  ["an earlier call's work in the background goes on", ({ background }) => withoutPause(background)],
  ['the session is deleted', ({ erase }) => erase()],
])('a checkpoint is the same wherever in its making %s', (_event, interrupt) => {
  const expected = sentAfter(0, interrupt);
  expect(expected).toContain('Your steps at this point');
  let pause = 1;
  for (let text; (text = sentAfter(pause, interrupt)); pause++) expect(text).toBe(expected);
  expect(pause).toBeGreaterThan(5);
});
