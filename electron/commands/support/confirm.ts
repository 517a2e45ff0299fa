import { createInterface } from 'node:readline';
import { Option } from 'commander';
import { misuse, UserError } from '../../base/user-error.ts';

export function yesOption(): Option {
  return new Option('-y, --yes', 'do not ask first');
}

/** Returns only on a yes. The question goes to standard error, so that `--json` output stays clean. */
export async function confirm(question: string): Promise<void> {
  process.stderr.write(`${question} [y/N] `);
  for await (const line of createInterface({ input: process.stdin })) {
    process.stdin.destroy();
    if (/^y(es)?$/i.test(line.trim())) return;
    throw new UserError('Nothing was changed.');
  }
  process.stderr.write('\n');
  throw misuse('Nothing was changed. Add --yes to go ahead without the question.');
}
