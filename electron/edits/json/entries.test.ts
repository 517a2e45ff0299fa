import { describe, expect, it } from 'vitest';
import { addEntries, removeEntries } from './entries.ts';
import { hookEntry, modEntry, statusLineEntry } from '../../clients/claude/settings/plan.ts';

const url = { kind: 'value', path: ['env', 'URL'], value: 'ours' };
const rule = { kind: 'item', path: ['allow'], value: 'Read' };

describe('adding entries', () => {
  it.each([
    ['an empty object', '{}\n', '{\n  "env": {\n    "URL": "ours"\n  },\n  "allow": [\n    "Read"\n  ]\n}\n'],
    ['a minified file', '{"a":1}', '{"a":1,"env":{"URL":"ours"},"allow":["Read"]}'],
    [
      'tabs, CRLF and a list on one line',
      '{\r\n\t"allow": ["a", "b"]\r\n}',
      '{\r\n\t"allow": ["a", "b", "Read"],\r\n\t"env": {\r\n\t\t"URL": "ours"\r\n\t}\r\n}',
    ],
    [
      'four spaces, blank lines and a number that JavaScript would round',
      '{\n\n    "env": {\n    },\n\n    "allow": [],\n\n    "n":   9007199254740993\n}',
      '{\n\n    "env": {\n        "URL": "ours"\n    },\n\n    "allow": [\n        "Read"\n    ],\n\n    "n":   9007199254740993\n}',
    ],
  ])('follows the layout of %s', (_, before, after) => {
    expect(addEntries(before, [url, rule]).text).toBe(after);
  });

  it('edits the last of two equal keys, which is the one that the client reads', () => {
    expect(addEntries('{"env":{"A":"1"},"env":{}}', [url]).text).toBe('{"env":{"A":"1"},"env":{"URL":"ours"}}');
  });

  it('names the place of a value that cannot hold an entry', () => {
    expect(() => addEntries('{\n  "allow": "all"\n}', [url, rule])).toThrow(
      'line 2, column 12: "allow" must be an array',
    );
  });

  it('leaves an entry that the user had already, coming and going', () => {
    const { text, edit } = addEntries('{"allow":["Read"]}', [rule]);
    expect([text, removeEntries(text, edit)]).toEqual(['{"allow":["Read"]}', '{"allow":["Read"]}']);
  });
});

describe('removing entries after the user has edited the file', () => {
  function afterEdit(before, entries, change) {
    const { text, edit } = addEntries(before, entries);
    const settings = JSON.parse(text);
    change(settings);
    return JSON.parse(removeEntries(JSON.stringify(settings, null, 4), edit));
  }

  it('puts back the value that was replaced, and keeps what was added', () => {
    const left = afterEdit('{"env":{"URL":"gateway"}}', [url, rule], (settings) => settings.allow.unshift('Bash'));
    expect(left).toEqual({ env: { URL: 'gateway' }, allow: ['Bash'] });
  });

  it('leaves a value that they changed, and does not bring back one that they removed', () => {
    const before = '{"env":{"URL":"gateway"}}';
    expect(afterEdit(before, [url], (settings) => (settings.env.URL = 'new'))).toEqual({ env: { URL: 'new' } });
    expect(afterEdit(before, [url], (settings) => delete settings.env)).toEqual({});
  });

  it('takes only our member out of a list in one string', () => {
    const mod = modEntry('/data', { CLAUDE_CODE_PLUGIN_DIRS: '/first' });
    const left = afterEdit('{"env":{"CLAUDE_CODE_PLUGIN_DIRS":"/first"}}', [mod], ({ env }) => {
      env.CLAUDE_CODE_PLUGIN_DIRS += ':/last';
    });
    expect(left).toEqual({ env: { CLAUDE_CODE_PLUGIN_DIRS: '/first:/last' } });
  });

  it('knows a tuned hook or status line by its command, and keeps a hook put beside ours', () => {
    const own = { type: 'command', command: 'say hello' };
    const left = afterEdit('{}', [hookEntry('/c'), statusLineEntry('/c')], (settings) => {
      settings.statusLine.padding = 2;
      settings.hooks.SessionStart[0].hooks[0].timeout = 5;
      settings.hooks.SessionStart[0].hooks.push(own);
    });
    expect(left).toEqual({ hooks: { SessionStart: [{ hooks: [own] }] } });
  });
});
