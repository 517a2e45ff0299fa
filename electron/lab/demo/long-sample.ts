// The long sample: moving a shop's money to whole cents, module by module.
import type { Reply } from '../mock/script.ts';
import { answer, bash, delegate, edit, read, together, write } from '../mock/steps.ts';
import { failed, type Outcome } from '../mock/workspace.ts';
import type { Sample, SampleTurn } from './sample.ts';
import { DATABASE_IMPORT, floatSum, pathOf, SHOP_MODULES, shopFiles, type ShopModule } from './long-sample-files.ts';

const PROJECT = '/Users/demo/code/shop-api';
const FIRST_BATCH = 9;
/** Every so often the agent forgets a module's test, sees it fail, and mends it. */
const FORGETS_EVERY = 4;

const MONEY = `/** Whole cents. Money never passes through a fraction. */
export type Cents = number;

export function sumLines(lines: { unitPrice: Cents; quantity: number }[]): Cents {
  return lines.reduce((sum, line) => sum + line.unitPrice * line.quantity, 0);
}

/** Rounds once, on the total, and half away from zero. */
export function withTax(net: Cents, rate: number): Cents {
  return net + Math.sign(net) * Math.round(Math.abs(net) * rate);
}

export function formatCents(cents: Cents): string {
  return (cents / 100).toFixed(2);
}
`;

function at(path: string): string {
  return `${PROJECT}/${path}`;
}

function migrate(module: ShopModule, index: number): Reply[] {
  const { name, amount } = module;
  const service = at(pathOf(module, 'service'));
  const routes = at(pathOf(module, 'routes'));
  const test = at(pathOf(module, 'test'));
  const runTests = bash(`pnpm vitest run src/${name}s`);
  const mendTest = edit(test, 'toBe(71.96)', 'toBe(7196)');
  return [
    {
      ...together(read(service), read(routes), read(at(pathOf(module, 'reports'))), read(test)),
      text: `Next, ${name}s.`,
    },
    together(
      edit(service, DATABASE_IMPORT, `${DATABASE_IMPORT}\nimport { sumLines, withTax } from '../money.ts';`),
      edit(service, floatSum(module), `  const ${amount} = withTax(sumLines(input.lines), input.taxRate);`),
      edit(routes, 'import * as service', "import { formatCents } from '../money.ts';\nimport * as service"),
      edit(routes, `${name}.${amount}.toFixed(2)`, `formatCents(${name}.${amount})`),
    ),
    ...(index % FORGETS_EVERY === 1
      ? [runTests, { ...mendTest, text: 'The test still expects dollars.' }]
      : [mendTest]),
    runTests,
  ];
}

function testRun(files: Map<string, string>, folder: string): Outcome {
  const lines = [`\u001b[46m RUN \u001b[49m v5.1.2 ${PROJECT}`, ''];
  const failures: string[] = [];
  let passed = 0;
  for (const module of SHOP_MODULES.filter((each) => pathOf(each, 'test').startsWith(folder))) {
    const path = pathOf(module, 'test');
    const source = files.get(at(path)) ?? '';
    const isStale = source.includes('71.96') && files.get(at(pathOf(module, 'service')))?.includes('withTax');
    for (const [index, [, title = '']] of [...source.matchAll(/^test\('(.+?)'/gm)].entries()) {
      const fails = isStale && index === 0;
      if (fails)
        failures.push(` FAIL  ${path} > ${title}`, 'AssertionError: expected 7196 to be 71.96', ` ❯ ${path}:6:26`);
      else passed += 1;
      lines.push(
        ` ${fails ? '\u001b[31m×' : '\u001b[32m✓'}\u001b[39m ${path} > ${title} \u001b[2m${title.length % 17}ms\u001b[22m`,
      );
    }
  }
  const tally = `      Tests  ${failures.length > 0 ? '1 failed | ' : ''}${passed} passed`;
  const output = [...lines, '', ...failures, tally].join('\n');
  return failures.length > 0 ? failed(`Exit code 1\n${output}`) : { content: output, is_error: false };
}

function shell(files: Map<string, string>, command: string): Outcome {
  const [program = '', ...words] = command.split(' ');
  if (program === 'pnpm') return testRun(files, words[2] ?? 'src');
  if (program === 'git') return { content: '[cents 4be81c7] Keep money in whole cents', is_error: false };
  if (program !== 'grep') return failed(`Exit code 127\nzsh: command not found: ${program}`);
  const found = [...files].flatMap(([path, text]) =>
    text
      .split('\n')
      .map((line, index) => `${path.slice(PROJECT.length + 1)}:${index + 1}:${line}`)
      .filter((line) => line.includes(words[1] ?? '')),
  );
  return { content: found.join('\n'), is_error: false };
}

function firstTurn(prompt: string, modules: readonly ShopModule[]): SampleTurn {
  const report = modules.map((module) => `- ${pathOf(module, 'service')}: rounds \`${module.amount}\` as a float`);
  return {
    prompt,
    subagent: [
      bash('grep -rn Math.round src'),
      bash('grep -rn toFixed src'),
      ...modules.slice(0, 3).map((module) => read(at(pathOf(module, 'service')))),
      answer(`These modules multiply dollar amounts and then round:\n${report.join('\n')}\nNone shares a helper.`),
    ],
    steps: [
      delegate('Find floating-point money', 'List every place in src/ that does arithmetic on money. Change nothing.'),
      bash('yarn test'),
      bash('pnpm vitest run'),
      { ...write(at('src/money.ts'), MONEY), text: 'The suite is green. First, one helper for all of them.' },
      ...modules.slice(0, FIRST_BATCH).flatMap(migrate),
      answer('The checkout modules now use whole cents through src/money.ts, and their tests pass. Shall I go on?'),
    ],
  };
}

export function longSample(prompt: string, modules: readonly ShopModule[] = SHOP_MODULES): Sample {
  const files = new Map(Object.entries(shopFiles()).map(([path, text]) => [at(path), text]));
  return {
    files,
    client: {
      model: 'claude-opus-5-6',
      project: PROJECT,
      instructions: 'Run the tests of each module that you touch. Never edit a migration that has shipped.',
      tools: { Bash: ({ command }) => shell(files, String(command)) },
    },
    turns: [
      firstTurn(prompt, modules),
      {
        prompt: 'Yes, do the rest. The API must keep returning amounts as strings with two decimals.',
        steps: [
          ...modules.slice(FIRST_BATCH).flatMap(migrate),
          bash('pnpm vitest run'),
          answer(`All ${modules.length} modules are converted. Replies still carry amounts such as "71.96".`),
        ],
      },
      {
        prompt: 'Good. Commit it.',
        steps: [bash('git commit -am "Keep money in whole cents"'), answer('Committed as 4be81c7.')],
      },
    ],
  };
}
