// A small project and the work done on it. It borrows no material from other tests, whose changes would move the values.
import { hash } from 'node:crypto';
import type { Reply } from '../../electron/lab/mock/script.ts';
import { answer, bash, call, edit, read, together, write } from '../../electron/lab/mock/steps.ts';
import type { Outcome } from '../../electron/lab/mock/workspace.ts';

const MODULES = 24;

const noise = (seed: string): string => hash('sha256', seed).slice(0, 12);
const lines = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

export const pathOf = (module: number): string => `/work/app/src/part${module}.ts`;

function sourceOf(module: number, functions: number): string {
  const one = (index: number): string =>
    [
      `export function step${module}x${index}(order: Order): string {`,
      `  const key = '${noise(`${module} ${index}`)}';`,
      `  return lookUp(order, key, ${module * 1000 + index}.5);`,
      '}',
      '',
    ].join('\n');
  return `import { lookUp, type Order } from './orders.ts';\n\n${lines(functions, one)}`;
}

function testRun(failing: boolean): Outcome {
  const passes = lines(
    60,
    (index) => ` \u001b[32m✓\u001b[0m test/part${index}.test.ts (${index + 2} tests) ${index}ms`,
  );
  if (!failing) return { content: `${passes}\n\n Tests  61 passed (61)`, is_error: false };
  const failure = ' FAIL  test/orders.test.ts > totals\nAssertionError: expected 3 to be 4\n ❯ src/part1.ts:9:3';
  return { content: `Exit code 1\n${passes}\n${failure}\n\n Tests  1 failed | 60 passed (61)`, is_error: true };
}

/** A client's files and tools. `functions` sets the size of each file, at about 45 tokens apiece. */
export function project(functions = 90) {
  let testRuns = 0;
  const outputs: Record<string, (command: string) => Outcome> = {
    npm: () => testRun(testRuns++ % 2 === 0),
    make: (command) => ({
      content: `${command}\n${'\u001b[33mwaiting for the lock on the package cache\u001b[0m\n'.repeat(120)}Built.`,
    }),
    grep: (command) => ({
      content: lines(40, (index) => `src/part${index % 8}.ts:${index}:${noise(command + index)}`),
    }),
    cat: () => ({ content: sourceOf(99, 20) }),
    psql: (command) => ({ content: lines(functions * 2, (index) => `migrated row ${noise(command + index)}`) }),
    deno: () => ({ content: 'Exit code 127\nzsh: command not found: deno', is_error: true }),
  };
  return {
    instructions: 'Keep each function pure. Run the tests before you answer.',
    files: Object.fromEntries(
      Array.from({ length: MODULES }, (_, module) => [pathOf(module), sourceOf(module, functions)]),
    ),
    tools: {
      Bash: ({ command }) =>
        outputs[command.split(' ')[0]]?.(command) ?? { content: '(Bash completed with no output)' },
      TodoWrite: () => ({ content: 'Todos have been modified successfully.' }),
      WebFetch: ({ url }) => ({ content: lines(50, (index) => `Rule ${index} of the format: ${noise(url + index)}.`) }),
    },
  };
}

/** Reads four modules from `first`, and mends one of them. */
export function mend(first: number): Reply[] {
  return [
    together(read(pathOf(first)), read(pathOf(first + 1))),
    together(read(pathOf(first + 2)), read(pathOf(first + 3)), bash(`grep -rn step${first} src`)),
    bash('npm test'),
    edit(pathOf(first + 1), `${(first + 1) * 1000 + 1}.5`, '4'),
    together(bash('npm test'), read(pathOf(first + 1))),
    answer(`The total in part${first + 1}.ts was off by one. The tests pass.`),
  ];
}

/** Calls whose results are no file's text: some can be fetched again, and some cannot. */
export function ship(name: string): Reply[] {
  const todos = [{ content: `Ship ${name}`, status: 'in_progress', activeForm: `Shipping ${name}` }];
  return [
    together(call('TodoWrite', { todos }), call('WebFetch', { url: `https://example.com/${name}`, prompt: 'Rules?' })),
    together(bash('deno lint'), bash('cat src/orders.ts')),
    together(bash('deno lint'), bash(`make ${name}`)),
    together(write(`/work/app/notes/${name}.md`, `# ${name}\n\nTotals are mended.\n`), bash(`psql -f ${name}.sql`)),
    answer(`Shipped ${name}.`),
  ];
}

/** What the client adds to each request in auto mode. */
export const AUTO_MODE = { safeguards: [{ type: 'dangerous_tool_use' }] };
