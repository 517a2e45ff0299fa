import { plateau } from '../support/service.ts';
import { describe, expect, test } from 'vitest';
import { textIn } from '../../electron/lab/mock/responses/request.ts';
import { answer, lastPrinted, shell, spawnAgent, waitForAgent } from '../../electron/lab/mock/responses/script.ts';
import { MAIN_CONVERSATION } from '../../shared/calls.ts';
import { promptTokens } from '../../shared/usage.ts';
import { openCodex, runCodex } from '../support/codex.ts';
import { RULE, startTask } from './task.ts';

const PROMPT = 'Make v1 assignable in every module.';

const cachedShare = ({ usage }) => usage.input_tokens_details.cached_tokens / usage.input_tokens;
const userTextsIn = ({ body }) => body.input.filter(({ role }) => role === 'user').map(textIn);

describe.each(['key', 'plan'] as const)('Codex on a %s', (login) => {
  test('with exec, finishes a long task across a break, a restart, a resume and a subagent, for less', async () => {
    const task = await startTask(login);
    const { api, book, names, sandbox, ledger } = task;
    book.cue(task.editModules(names.slice(0, 10)));
    const first = await runCodex(sandbox, PROMPT);
    expect(first).toMatchObject({ code: 0, result: 'Edited.' });
    const resume = (prompt: string) => runCodex(sandbox, prompt, ['resume', first.threadId]);

    task.takeBreak();
    let readBack = '';
    function* lookBack() {
      const { body } = yield shell('pwd');
      const [saved] = /\/[\w./-]+\/saved\/[\w./-]+\.txt/.exec(JSON.stringify(body));
      readBack = lastPrinted(yield shell(`cat ${saved}`));
      yield* task.signModules([names[0], names[9]]);
    }
    book.cue(lookBack());
    expect(await resume('Sign the first and the last.')).toMatchObject({ code: 0, result: 'Signed.' });
    expect(task.cuts()).not.toEqual([]);
    expect(readBack).toContain('module0.js');

    await task.restart();
    const sinceRestart = api.calls().length;
    book.cue([spawnAgent('rest', 'Edit the last two.'), waitForAgent(), answer('All are done.')]);
    book.cueSubagent(task.editModules(names.slice(10)));
    expect(await resume('Have a subagent do the rest.')).toMatchObject({ code: 0, result: 'All are done.' });

    task.expectAllRight(12);
    const subagents = api.calls().filter(({ headers }) => headers['x-openai-subagent']);
    expect(cachedShare(api.calls()[sinceRestart])).toBeGreaterThan(0.8);
    expect(cachedShare(subagents[0])).toBeGreaterThan(0.9);
    expect(ledger.filter(({ conversationId }) => conversationId !== MAIN_CONVERSATION)).toHaveLength(subagents.length);
    expect(userTextsIn(api.calls().at(-1))).toEqual(expect.arrayContaining([PROMPT, expect.stringContaining(RULE)]));
    expect(ledger.map(({ usage }) => promptTokens(usage))).toEqual(api.calls().map(({ usage }) => usage.input_tokens));
    const session = await task.session(first.threadId);
    expect(session).toMatchObject({ client: 'codex', project: sandbox.project, firstPrompt: PROMPT });
    expect(session.costUsd).toBeLessThan(0.85 * session.baselineUsd);
  });

  test('interactively, waits out a dead service, compacts a projected thread, and carries on', async () => {
    const task = await startTask(login);
    const { api, book, names, ledger } = task;
    const terminal = await openCodex(task.sandbox);
    book.cue(task.editModules(names.slice(0, 6), 'Six are edited.'));
    await terminal.ask(PROMPT, 'Six are edited.');

    task.takeBreak();
    book.cue(task.signModules([names[0]], 'One is signed.'));
    await task.restart(async () => {
      await terminal.type('Sign the first.');
      await terminal.shows(/Reconnecting|network/i);
    });
    await terminal.shows('One is signed.');
    const cutsBefore = task.cuts().length;
    expect(cutsBefore).toBeGreaterThan(0);

    await terminal.ask('/compact', 'Context compacted');
    expect(ledger.at(-1)).toMatchObject({ kind: 'compaction', status: 200 });
    expect(cachedShare(api.calls().at(-1))).toBeGreaterThan(0.95);
    book.cue(task.editModules(names.slice(6), 'The rest are edited.'));
    await terminal.ask('Do the others.', 'The rest are edited.');
    task.takeBreak();
    book.cue(task.signModules([names[6]], 'Another is signed.'));
    await terminal.ask('Sign one more.', 'Another is signed.');

    task.expectAllRight(12);
    expect(task.cuts().length).toBeGreaterThan(cutsBefore);
    expect(task.cuts().at(-1).login).toBe(login === 'plan' ? 'subscription' : 'api-key');
    expect(
      api
        .calls()
        .at(-1)
        .body.input.map(({ type }) => type),
    ).toContain('compaction');
    expect(userTextsIn(api.calls().at(-1))).toContain(PROMPT);
    // The rollout and the ledger both have the turns and the summary, and only the ledger has the title.
    const advised = await plateau(['advise', '--json', '--data-dir', task.dataDir], { env: task.sandbox.env });
    expect(JSON.parse(advised.stdout)).toMatchObject({ client: 'codex', sessions: 1, calls: api.calls().length });
  });
});
