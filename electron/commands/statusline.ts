import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { Session } from '../../shared/api/sessions.ts';
import { namedMeters } from '../../shared/api/named-limits.ts';
import type { Account } from '../../shared/meters.ts';
import { isUnpriced } from '../../shared/format.ts';
import { listAccounts } from '../store/meters.ts';
import { describeStatus } from '../../shared/report/status-line.ts';
import { readOnce } from '../store/reader.ts';
import { UserError } from '../base/user-error.ts';
import { StorageError } from '../store/problems.ts';
import { listSessions, readSession } from '../store/sessions.ts';
import { dataDirOption, jsonOption, printJson } from './support/options.ts';

const HELP = `
Claude Code names the session on standard input. With no input, the most recent session is shown.
To use it, add this to Claude Code's settings.json:
  "statusLine": { "type": "command", "command": "plateau statusline" }`;

export function register(program: Command): void {
  program
    .command('statusline')
    .description("print a session's saving in one line, for Claude Code's status line")
    .addOption(jsonOption())
    .addOption(dataDirOption())
    .addHelpText('after', HELP)
    .action(printStatus);
}

async function printStatus({ dataDir, json }: { dataDir: string; json?: boolean }): Promise<void> {
  const sessionId = sessionIdIn(process.stdin.isTTY ? '' : await text(process.stdin));
  const view = { now: Date.now(), serveStrategy: null };
  try {
    const { session, accounts } = await readOnce(dataDir, (db) => ({
      session: sessionId ? readSession(db, view, sessionId) : listSessions(db, view, { limit: 1 })[0],
      ...listAccounts(db, view.now),
    }));
    const account = accounts.find(({ id }) => id === session?.account);
    if (json) printJson(session ? figuresOf(session, account) : null);
    else console.log(`Plateau: ${session ? describeStatus(session, account?.meters ?? [], view.now) : 'no calls yet'}`);
  } catch (error) {
    if (json || !(error instanceof StorageError)) throw error;
    // Claude Code shows nothing for a command that fails.
    console.log('Plateau: cannot read its data; run plateau doctor');
  }
}

function sessionIdIn(input: string): string | undefined {
  if (input.trim() === '') return undefined;
  try {
    const { session_id: id } = JSON.parse(input.trim()) as { session_id?: unknown };
    if (typeof id === 'string' && id !== '') return id;
  } catch {
    // Refused below, as JSON of any other shape is.
  }
  throw new UserError('Standard input must be the JSON that Claude Code gives a status line, with its session_id.');
}

function figuresOf(session: Session, account: Account | undefined): Record<string, unknown> {
  const { id, calls, unpricedCalls, contextTokens, baselineContextTokens, currency, savedShare, heldTokens } = session;
  const usd = (amount: number): number | null => (isUnpriced(session) ? null : amount);
  const dollars = {
    costUsd: usd(session.costUsd),
    baselineUsd: usd(session.baselineUsd),
    savedUsd: usd(session.savedUsd),
  };
  return {
    id,
    calls,
    unpricedCalls,
    ...dollars,
    contextTokens,
    baselineContextTokens,
    currency,
    savedShare,
    heldTokens,
    meters: namedMeters(account),
    account: account ?? null,
  };
}
