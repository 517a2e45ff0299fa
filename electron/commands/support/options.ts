import { CLIENT_IDS } from '../../../shared/clients.ts';
import { InvalidArgumentError, Option } from 'commander';
import { CURRENCIES } from '../../../shared/plan.ts';
import { STRATEGIES } from '../../../shared/strategies.ts';
import { WAYS_IN } from '../../../shared/ways-in.ts';
import { resolveDataDir } from '../../install/data-folder.ts';
import { inertJson, parseWholeNumber } from '../../base/text.ts';

/** Gives `options.dataDir`, always an absolute path. */
export function dataDirOption(): Option {
  return new Option('--data-dir <folder>', 'where Plateau keeps its data')
    .default(resolveDataDir(), 'PLATEAU_DATA_DIR, or ~/.plateau')
    .argParser((folder) => {
      // An unset shell variable must not quietly stand for the user's real data.
      if (folder === '') throw new InvalidArgumentError('Name a folder.');
      return resolveDataDir(folder);
    });
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

export function currencyOption(): Option {
  const description = "a plan's limits, or list prices (default: what paid for your last call)";
  return new Option('--currency <name>', description).choices(CURRENCIES);
}

export function clientOption(description: string): Option {
  return new Option('--client <name>', description).choices(CLIENT_IDS);
}

export function viaOption(): Option {
  return new Option('--via <way>', 'the local proxy, or a mod inside Claude Code').choices(WAYS_IN).default('proxy');
}

export function portOption(description: string): Option {
  return new Option('--port <number>', description).argParser(wholeNumber(0, 65_535));
}

export function strategyOption(description: string): Option {
  return new Option('--strategy <name>', description).choices(STRATEGIES);
}

/** A parser for an option's value. */
export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = parseWholeNumber(text, least, most);
    if (value !== undefined) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function printJson(value: unknown): void {
  console.log(inertJson(value, 2));
}
