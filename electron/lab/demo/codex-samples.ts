// Codex's samples: logging added module by module, and one small question.
import { answer, patch, type ResponsesReply, shell } from '../mock/responses/script.ts';
import { pathOf, SHOP_MODULES, type ShopModule, shopFiles } from './long-sample-files.ts';

/** A step of the model's, with what its script prints. */
export interface CodexStep extends ResponsesReply {
  prints?: string;
}

export interface CodexSample {
  model: string;
  project: string;
  instructions: string;
  turns: { prompt: string; steps: CodexStep[] }[];
}

const FIRST_BATCH = 14;

function command(line: string, output: string): CodexStep {
  return {
    ...shell(line),
    prints: JSON.stringify({ chunk_id: '5e1f0a', wall_time_seconds: 0.2, exit_code: 0, output }),
  };
}

function addLogging(module: ShopModule, files: Record<string, string>): CodexStep[] {
  const { name } = module;
  const paths = (['routes', 'service', 'reports', 'test'] as const).map((part) => pathOf(module, part));
  const routes = pathOf(module, 'routes');
  const reply = files[routes]?.split('\n').find((line) => line.includes('code(201)')) ?? '';
  const log = `  request.log.info({ ${name}Id: ${name}.id }, '${name} created');`;
  return [
    command(`cat ${paths.join(' ')}`, paths.map((path) => files[path]).join('')),
    { ...patch(routes, reply, `${log}\n${reply}`), prints: '{}' },
  ];
}

export function loggingSample(prompt: string, modules: readonly ShopModule[] = SHOP_MODULES): CodexSample {
  const files = shopFiles();
  const work = (some: readonly ShopModule[]): CodexStep[] => [
    ...some.flatMap((module) => addLogging(module, files)),
    command('pnpm vitest run', ` Test Files  ${modules.length} passed\n`),
  ];
  return {
    model: 'gpt-6.3-astra',
    project: '/Users/demo/code/back-office',
    instructions: "Log ids, and never a customer's name or address.",
    turns: [
      {
        prompt,
        steps: [...work(modules.slice(0, FIRST_BATCH)), answer('The busiest modules now log it. Shall I do the rest?')],
      },
      {
        prompt: 'Yes, all of them.',
        steps: [...work(modules.slice(FIRST_BATCH)), answer('Every module now logs it.')],
      },
    ],
  };
}

export function linksSample(prompt: string): CodexSample {
  const link = 'See [the install guide](setup.md).';
  return {
    model: 'gpt-6.2-sol',
    project: '/Users/demo/code/handbook',
    instructions: 'Keep to British spelling.',
    turns: [
      {
        prompt,
        steps: [
          command('make links', 'docs/index.md:12: setup.md does not exist\n'),
          command('git log --oneline -1 -- docs/setup.md', '9c41d02 Rename setup.md to install.md\n'),
          { ...patch('docs/index.md', link, link.replace('setup', 'install')), prints: '{}' },
          command('make links', 'All 214 links work.\n'),
          answer('One link still named setup.md, which is now install.md. The check passes.'),
        ],
      },
    ],
  };
}
