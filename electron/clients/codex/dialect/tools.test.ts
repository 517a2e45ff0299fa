import { describe, expect, test } from 'vitest';
import { changesIn } from './patch.ts';
import { plainCallIn } from './script.ts';
import { actionOf, labelOf, READERS } from './tools.ts';

const script = (input: string) => ({ type: 'tool_use', name: 'exec', input: { input } });
const LS = 'await tools.exec_command({ cmd: "ls", "yield_time_ms": 1000 })';

describe('a script', () => {
  test.each([
    `text(${LS})`,
    `text((${LS}).output)`,
    `// @exec: {"max_output_tokens": 1000}\nconst r = ${LS}; text(r.output);`,
    `const r = ${LS};\ntext(JSON.stringify(r, null, 2))`,
    'const cmd = `ls`; text(await tools.exec_command({ cmd }))',
  ])('is a plain call: %s', (source) => {
    expect(plainCallIn(source)).toMatchObject({ tool: 'exec_command', argument: { cmd: 'ls' }, printsResult: true });
  });

  test.each([
    `text(${LS}); text(${LS})`,
    `const r = ${LS}; text(r.output.slice(0, 99))`,
    `const r = ${LS}; text(r.output); text("done")`,
    `for (const x of [1, 2]) text(${LS})`,
    `if (load("x")) text(${LS})`,
    'text(await tools.exec_command({ cmd: `cat ${load("file")}` }))',
    'text(await tools.exec_command({ ...load("args"), cmd: "ls" }))',
    'text(await tools[exec_command]({ cmd: "ls" }))',
    'text("await tools.exec_command({ cmd: 1 })")',
    `text(${LS}`,
    '('.repeat(50_000),
  ])('is unknown: %#', (source) => {
    expect(actionOf(script(source))).toEqual({ kind: 'other', fetchesBrief: false });
  });

  test('that asks the user is never folded, however it is written', () => {
    const source = 'for (const q of qs) text(await tools.message_user__request_user_input(q))';
    expect(actionOf(script(source)).kind).toBe('instruction');
  });

  test('that prints nothing shows no file', () => {
    expect(actionOf(script('await tools.exec_command({ cmd: "cat a.ts" })'))).toMatchObject({ prints: undefined });
  });
});

test("a command's file is found from its working directory, in a script or not", () => {
  const input = { cmd: "sed -n '5,9p' src/a.ts", workdir: '/work/lib' };
  for (const call of [
    script(`text(await tools.exec_command(${JSON.stringify(input)}))`),
    { type: 'tool_use', name: 'exec_command', input },
  ]) {
    expect(actionOf(call)).toMatchObject({
      kind: 'command',
      prints: { path: '/work/lib/src/a.ts', first: 5, last: 9 },
    });
    expect(labelOf(call)).toBe("exec_command sed -n '5,9p' src/a.ts");
  }
});

test("Plateau's own read is one that it understands, whatever the path holds", () => {
  const path = `/Users/o'neil/"a b"/$x.txt`;
  for (const { tool, input } of Object.values(READERS))
    expect(actionOf({ type: 'tool_use', name: tool, input: input(path) })).toMatchObject({ prints: { path } });
});

test('a patch names every file that it changes, and what each then holds where it can tell', () => {
  const patch = `*** Begin Patch
*** Add File: new.txt
+one
*** Update File: a.ts
@@ function f
 keep
-old
+new
@@
-gone
*** Update File: b.ts
*** Move to: c.ts
*** Update File: d.ts
@@
+at the end
*** End of File
*** Delete File: e.ts
*** End Patch
`;
  const replacements = [
    { from: 'keep\nold\n', to: 'keep\nnew\n', everywhere: false },
    { from: 'gone\n', to: '', everywhere: false },
  ];
  const files = [
    { path: 'new.txt', text: 'one\n' },
    { path: 'a.ts', replacements },
    ...['b.ts', 'c.ts', 'd.ts', 'e.ts'].map((path) => ({ path })),
  ];
  expect(changesIn(patch.replaceAll('\n', '\r\n'))).toEqual(files);
  const source = `const patch = ${JSON.stringify(patch)};\ntext(await tools.apply_patch(patch));`;
  expect(actionOf(script(source))).toEqual({ kind: 'change', files });
});
