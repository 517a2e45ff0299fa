import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, it } from 'vitest';

const root = join(import.meta.dirname, '../..');
const reference = readFileSync(join(root, 'docs/commands.md'), 'utf8');
const names = readdirSync(join(root, 'electron/commands')).flatMap((file) => /^([a-z]+)\.ts$/.exec(file)?.[1] ?? []);
const EVERYWHERE = ['--data-dir', '--json'];
/** The page says once that a command which asks takes it. */
const WHEREVER_ASKED = '--yes';

it.each(names)('docs/commands.md lists exactly the options that `%s --help` does', async (name) => {
  const program = new Command().enablePositionalOptions();
  (await import(join(root, 'electron/commands', `${name}.ts`))).register(program);
  const real = program.commands[0].options.filter((option) => !option.hidden).map((option) => option.long);
  const section = reference.split('\n## ').find((text) => text.startsWith(`${name}\n`));
  const listed = section.match(/^\| `-[^|]+/gm)?.flatMap((cell) => cell.match(/--[a-z\d-]+/g)) ?? [];
  expect(new Set([...listed, ...EVERYWHERE])).toEqual(new Set(real.filter((option) => option !== WHEREVER_ASKED)));
});
