import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { throwawayFolder } from '../../../../test/support/folders.ts';
import { TranscriptWriter } from '../../../../test/support/transcripts.ts';
import { findTranscripts } from '../../../analysis/transcripts/find.ts';
import { READ_LIMITS } from '../../../analysis/transcripts/lines.ts';
import { finishedPrompts } from '../../../analysis/transcripts/prompts.ts';
import { readTranscript } from '../../../analysis/transcripts/read.ts';

function read(content, { name = 'session.jsonl', ...limits } = {}) {
  const path = join(throwawayFolder({ [name]: content }), name);
  return readTranscript(path, { ...READ_LIMITS, ...limits });
}

const callsOf = async (writer) => (await read(writer.text())).recordings[0].calls;
const use = (id) => ({ type: 'tool_use', id, name: 'Read', input: { file_path: id } });
const result = (id) => ({ type: 'tool_result', tool_use_id: id, content: `text of ${id}` });
const say = (text) => ({ type: 'text', text });
const clean = new TranscriptWriter().prompt('Répare le panier 🛒', 3).text();

describe('a file as people save it', () => {
  test.each([
    ['gzip', gzipSync(clean)],
    ['a byte order mark', `\uFEFF${clean}`],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['blank lines', clean.replaceAll('\n', '\n \n\n')],
    ['no last line end', clean.trimEnd()],
    ['UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le').swap16()],
    ['every record repeated', `${clean}\uFEFF${clean}`],
  ])('reads the same with %s', async (_, content) => {
    expect(JSON.stringify(await read(content))).toBe(JSON.stringify(await read(clean)));
  });

  test('a half-written last line costs only that line, and is named', async () => {
    const { recordings, warnings } = await read(`${clean}{"type":"assistant","mess`);
    expect(recordings[0].calls).toHaveLength(3);
    expect(warnings).toEqual(['line 7 is half-written or not JSON']);
  });

  test('a cut gzip file gives the calls before the cut', async () => {
    const whole = gzipSync(new TranscriptWriter().prompt('Go', 60, 200).text());
    const { recordings, warnings } = await read(whole.subarray(0, whole.length / 2));
    expect(recordings[0].calls.length).toBeGreaterThan(10);
    expect(warnings).toEqual(['it was read only in part: its compressed data is damaged or cut short']);
  });

  test('a line over the limit is left out, and the rest is read', async () => {
    const { recordings, warnings } = await read(`${'x'.repeat(200_000)}\n${clean}`, { lineCharacters: 1000 });
    expect(recordings[0].calls).toHaveLength(3);
    expect(warnings).toEqual(['line 1 is over the limit on length']);
  });

  test.each([
    ['prose', 'Dear diary\nToday', 'not a transcript: line 1 and 1 more are half-written or not JSON'],
    ['other JSON lines', '{"level":"info"}\n', 'line 1 is not a transcript record'],
    ['a gzip bomb', gzipSync(' '.repeat(3 * 2 ** 20)), 'more than the limit of 1 MB'],
    ['damaged gzip', Buffer.from([0x1f, 0x8b, 1, 2, 3, 4]), 'compressed data is damaged'],
  ])('%s is refused with the reason', async (_, content, reason) => {
    await expect(read(content, { fileBytes: 2 ** 20 })).rejects.toThrow(reason);
  });
});

describe('calls', () => {
  test('a reply spread over records is one call, with the largest of each count', async () => {
    const writer = new TranscriptWriter()
      .user('Read both')
      .reply(use('a'), use('b'))
      .user([result('b')]);
    writer.user([result('a')]).reply(say('Done.'));
    writer.records[1].message.usage = { ...writer.records[1].message.usage, output_tokens: 1 };
    // The client writes a result as soon as it has it, even before the reply's next block.
    writer.records.splice(2, 0, ...writer.records.splice(4, 1));
    const [first, second] = await callsOf(writer);
    expect(first).toMatchObject({ reply: [use('a'), use('b')], usage: { output: 100 }, prompt: 'Read both' });
    expect(second.input).toEqual([{ role: 'user', content: [result('a'), result('b')] }]);
  });

  test('an unanswered call gets a result, and a result with no call is dropped', async () => {
    const writer = new TranscriptWriter()
      .user('Go')
      .reply(use('a'))
      .user([say('Stop'), result('z')])
      .reply(say('Ok'));
    expect((await callsOf(writer))[1].input[0].content).toEqual([
      { type: 'tool_result', tool_use_id: 'a', content: 'Interrupted', is_error: true },
      say('Stop'),
    ]);
  });

  test("the client's own error messages are no calls", async () => {
    const writer = new TranscriptWriter({ model: '<synthetic>' }).prompt('Go');
    expect(await read(writer.text())).toEqual({ recordings: [], warnings: [] });
  });

  test.each([true, false])('a compaction starts a new history (with a boundary record: %s)', async (boundary) => {
    const writer = new TranscriptWriter()
      .user('Go')
      .reply(use('a'))
      .user([result('a')]);
    if (boundary) writer.add({ type: 'system', subtype: 'compact_boundary' });
    writer.user('Summary', { isCompactSummary: true }).reply(say('Ok'));
    expect((await callsOf(writer))[1]).toMatchObject({
      fresh: true,
      prompt: null,
      input: [{ content: [say('Summary')] }],
    });
  });

  test("a prompt runs until the user's next, and one that was interrupted has no length", async () => {
    const writer = new TranscriptWriter().prompt(
      '<command-name>/review</command-name><command-args>12</command-args>',
      2,
    );
    writer.prompt('<task-notification>built</task-notification>', 2);
    writer
      .user('Now this')
      .reply(use('a'))
      .user('[Request interrupted by user]')
      .prompt('<command-name>/ship</command-name>');
    expect(finishedPrompts(await callsOf(writer))).toEqual([
      { text: '/review 12', index: 0, start: 0, calls: 4 },
      { text: '/ship', index: 2, start: 5, calls: 1 },
    ]);
  });
});

describe('attachments', () => {
  const reminder = '<system-reminder>\nIt is Monday.\n</system-reminder>';
  const rendered = {
    type: 'attachment',
    attachment: { type: 'date' },
    rendered: [{ content: reminder }],
    renderedRole: 'system',
  };
  const inputWith = async (model, ...records) => {
    const writer = new TranscriptWriter({ model }).user('Go');
    for (const record of records) writer.add(record);
    return (await callsOf(writer.reply(say('Ok'))))[0].input;
  };

  test("the client's wording goes in a system message, or a reminder where the model takes none", async () => {
    const unsent = { type: 'attachment', attachment: { type: 'session_context' } };
    expect(await inputWith('claude-opus-5-6', rendered, unsent)).toEqual([
      { role: 'user', content: [say('Go')] },
      { role: 'system', content: [say('It is Monday.')] },
    ]);
    expect(await inputWith('claude-sonnet-4-6', rendered)).toEqual([
      { role: 'user', content: [say('Go'), say(reminder)] },
    ]);
  });

  test("an older client's facts stand in for its wording, and hook records that it never sent are left out", async () => {
    const attachments = [{ type: 'hook_success' }, { type: 'date_change', newDate: '2026-06-02' }];
    const [{ content }] = await inputWith(
      'claude-opus-4-6',
      ...attachments.map((attachment) => ({ type: 'attachment', attachment })),
    );
    expect(content).toEqual([
      say('Go'),
      say(`<system-reminder>\n${JSON.stringify(attachments[1])}\n</system-reminder>`),
    ]);
  });
});

describe('subagents', () => {
  test("a subagent's file belongs to its parent's session", async () => {
    const text = new TranscriptWriter({ fields: { isSidechain: true } }).prompt('Look', 2).text();
    const { recordings } = await read(text, { name: 'agent-a1b2.jsonl' });
    expect(recordings).toMatchObject([{ sessionId: 'session-1', conversationId: 'a1b2', project: '/work/shop' }]);
  });

  test('one that the main file relays as progress is read from there, unless it has a file of its own', async () => {
    const subagent = new TranscriptWriter({ fields: { isSidechain: true } }).prompt('Look', 2);
    const writer = new TranscriptWriter().prompt('Delegate');
    for (const message of subagent.records) writer.add({ type: 'progress', data: { agentId: 'a1', message } });
    expect((await read(writer.text())).recordings).toMatchObject([{}, { conversationId: 'a1', calls: [{}, {}] }]);

    const path = join(
      throwawayFolder({ 's.jsonl': writer.text(), 's/subagents/agent-a1.jsonl': subagent.text() }),
      's.jsonl',
    );
    expect((await readTranscript(path)).recordings).toHaveLength(1);
    expect((await findTranscripts([path])).files).toHaveLength(2);
  });

  test('unnamed ones that an early client interleaved in the main file are parted', async () => {
    const [one, two] = ['one', 'two'].map((name) =>
      new TranscriptWriter({ fields: { isSidechain: true, name } }).prompt(name, 2),
    );
    const writer = new TranscriptWriter().prompt('Delegate');
    writer.records.push(...one.records.flatMap((record, index) => [record, two.records[index]]));
    const { recordings } = await read(writer.text());
    expect(recordings.map(({ calls }) => calls.map(({ prompt }) => prompt))).toEqual([
      ['Delegate'],
      ['one', null],
      ['two', null],
    ]);
  });
});

test('finding takes each transcript once, through a loop of links, and names a missing path', async () => {
  const folder = throwawayFolder({
    'a/x.jsonl': '',
    'a/s/subagents/y.JSONL.gz': '',
    'a/notes.txt': '',
    'named.log': '',
  });
  symlinkSync(folder, join(folder, 'a/loop'));
  const { files, skipped } = await findTranscripts(
    ['a', 'a/x.jsonl', 'named.log', 'gone'].map((name) => join(folder, name)),
  );
  expect(files.map(({ path }) => relative(folder, path)).sort()).toEqual([
    'a/s/subagents/y.JSONL.gz',
    'a/x.jsonl',
    'named.log',
  ]);
  expect(skipped).toEqual([{ path: join(folder, 'gone'), reason: 'there is no such file or folder' }]);
});

describe('a transcript from a relay or another tool', () => {
  function changed(change, sessionId = 'one', outputLines = 1) {
    const writer = new TranscriptWriter({ sessionId }).user(`Go, ${'on '.repeat(outputLines * 9)}`);
    writer.reply(say('Looking.'), use('a'), use('b')).user([result('a'), result('b')]);
    writer.prompt('Next', 3, outputLines);
    for (const record of writer.records) if (record.type === 'assistant') change(record);
    return writer;
  }
  const usageOf = async (writer) => (await callsOf(writer)).map(({ usage, reply }) => [usage, reply.length]);

  test.each([
    ['one message id for every call', ({ message }) => (message.id = 'msg_1')],
    ['no message ids', ({ message }) => delete message.id],
    ['no ids at all', (record) => delete record.message.id && delete record.uuid],
    ['one record id for every reply', (record) => (record.uuid = 'same')],
    ['usage beside the message', (record) => (record.usage = record.message.usage) && delete record.message.usage],
  ])('counts each call once with %s', async (_, change) => {
    expect(await usageOf(changed(change))).toEqual(await usageOf(changed(() => {})));
    const calls = [...(await callsOf(changed(change))), ...(await callsOf(changed(change, 'two', 5)))];
    const keys = calls.flatMap((call) => call.keys);
    expect([calls.length, new Set(keys).size]).toEqual([8, keys.length]);
  });

  test('warns of a reply that it cannot count', async () => {
    const { warnings } = await read(changed((record) => delete record.message).text());
    expect(warnings.join()).toContain('a reply in an unknown form');
  });
});
