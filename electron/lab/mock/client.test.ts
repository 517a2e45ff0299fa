import { expect, test } from 'vitest';
import { mockApi } from '../../../test/support/mock.ts';
import { ScriptedClient } from './client.ts';
import { createPlaybook } from './playbook.ts';
import { answer, delegate, edit, read, together, write } from './steps.ts';

async function start(model: string) {
  const book = createPlaybook();
  const api = await mockApi({ model: book.model });
  return { book, api, client: new ScriptedClient({ url: api.url, model, files: { 'a.txt': 'one\ntwo\n' } }) };
}

test.each(['claude-opus-5-6', 'claude-sonnet-4-6'])(
  'keeps a valid history through a varied session on %s',
  async (model) => {
    const { book, api, client } = await start(model);
    book.cueSubagent([read('a.txt'), answer('Two lines.')]);
    book.cue([
      together(read('a.txt'), read('no.txt')),
      edit('a.txt', 'two', '2'),
      write('b.txt', 'b'),
      delegate('Count', 'Count lines.'),
      answer('Edited.'),
    ]);
    client.type('Edit it.');
    client.notify('A notice.');
    client.interject('Keep it short.');

    expect(await client.finishTurn()).toBe('Edited.');
    await client.sideQuestion('Why?');
    await client.compact();
    await client.prompt('Go on.');

    expect(api.refusals()).toEqual([]);
    expect(Object.fromEntries(client.files)).toEqual({ '/work/app/a.txt': 'one\n2\n', '/work/app/b.txt': 'b' });
    expect(JSON.stringify(api.calls()[1].body.messages).includes('"role":"system"')).toBe(model === 'claude-opus-5-6');
    expect(api.calls()[1].usage.cacheRead).toBe(api.calls()[0].usage.cacheWrite5m);
    expect(JSON.stringify(client.messages)).toContain('Primary working directory: /work/app');
  },
);

test('drops its thinking and tries again when the API refuses a signature', async () => {
  const { book, api, client } = await start('claude-opus-5-6');
  book.cue([answer('First.'), answer('Second.')]);
  await client.prompt('One.');
  client.messages[0] = { role: 'user', content: 'Changed.' };

  expect(await client.prompt('Two.')).toBe('Second.');
  expect(api.calls().map(({ status }) => status)).toEqual([200, 400, 200]);
});
