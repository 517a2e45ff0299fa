// Whatever Codex's history holds, and whenever Plateau cuts it, the API accepts the request and drops no reasoning.
import { expect, test } from 'vitest';
import { answer, callFunction, patch, script, shell } from '../../electron/lab/mock/responses/script.ts';
import { fuzzRuns, seededDraws } from '../support/fuzz.ts';
import { printed, said, startThreads } from './thread.ts';

const IMAGE = { type: 'input_image', image_url: `data:image/png;base64,${'A'.repeat(400)}` };
const STRATEGIES = ['constant', 'project', 'auto', 'compress', 'off'];

test.each(Array.from({ length: fuzzRuns(4) }, (_, seed) => seed + 1))(
  'a random thread stays valid: %i',
  async (seed) => {
    const draw = seededDraws(seed);
    const pick = (choices) => choices[Math.floor(draw() * choices.length)];
    const policy = { strategy: 'project', ceiling: 6000 };
    const { api, service, thread, cuts, last } = await startThreads(policy);
    const main = thread({ onPlan: seed % 2 === 0 });
    const long = () => `${draw()} is what it printed\n`.repeat(10 + draw() * 150);
    const typed: object[] = [];

    async function prompt() {
      const parts = [
        { type: 'input_text', text: `Prompt ${typed.length}` },
        ...pick([[], [IMAGE], [{ type: 'input_file', file_id: 'f' }]]),
      ];
      typed.push(...parts);
      main.input.push({ type: 'message', role: 'user', content: parts });
    }
    async function parallel() {
      const items = [...shell('cat a.ts').items, ...callFunction('sleep', { ms: 1 }, 'clock').items];
      const calls = (await main.call({ reasoning: 30, text: 'Two at once.', items })).slice(-2).reverse();
      main.input.push(said('developer', 'A prefix was approved.'));
      main.input.push(...calls.map(({ type, call_id }) => ({ type: `${type}_output`, call_id, output: long() })));
    }
    const steps = [
      () => main.run(shell(pick(['npm test', 'cat a.ts', 'rg -n x'])), printed(long())),
      () => main.run(patch('a.ts', 'one', 'two'), printed('{}')),
      () => main.run(script('for (const x of y) text(x)'), [...printed(long()), IMAGE]),
      () => main.run(script('notify("soon")'), printed(long())),
      () => main.run(shell('sleep 9'), 'aborted by user after 1s'),
      () => main.call({ reasoning: 30, items: [{ type: 'web_search_call', action: { type: 'search' } }] }).then(prompt),
      () => main.call(answer('Done.')).then(prompt),
      () =>
        main.input.push({ type: 'agent_message', author: '/root/a', content: [{ type: 'input_text', text: long() }] }),
      () => (main.metadata.auto_review_enabled = draw() < 0.5),
      () => (policy.strategy = pick(STRATEGIES)),
      parallel,
    ];

    await prompt();
    for (let step = 0; step < 50; step++) await pick(steps)();

    expect(cuts().length).toBeGreaterThan(0);
    expect([api.refusals(), api.droppedReasoning(), service.incidents]).toEqual([[], [], []]);
    await main.call(answer('The end.'));
    expect(last().body.input.flatMap(({ role, content }) => (role === 'user' ? content : []))).toMatchObject(
      expect.arrayContaining(typed.map((part) => expect.objectContaining(part))),
    );
  },
);
