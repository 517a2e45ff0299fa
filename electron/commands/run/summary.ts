// What `run` says when its session has ended.
import { quote } from 'shell-quote';
import type { Session } from '../../../shared/api/sessions.ts';
import { CLIENT_NAMES, type ClientId, DEFAULT_CLIENT } from '../../../shared/clients.ts';
import { billOf, describeDollars, describeSaving, describeSavings } from '../../../shared/report/bill.ts';
import { formatCost, formatCount, formatTokens, formatUsd, isUnpriced } from '../../../shared/format.ts';
import { describePrice, leavingOf, unitOfQuote } from '../../../shared/report/leaving.ts';
import type { WayIn } from '../../../shared/ways-in.ts';
import { inertJson } from '../../base/text.ts';
import { messageOf } from '../../base/user-error.ts';
import { resolveDataDir } from '../../install/data-folder.ts';
import { typedCommand } from '../../install/installation.ts';
import { readOnce } from '../../store/reader.ts';
import { readSession } from '../../store/sessions.ts';

interface SummaryOptions {
  client: ClientId;
  dataDir: string;
  via: WayIn;
  upstream?: string;
  json?: boolean;
}

/** In words it goes to standard error, which leaves the client's own output fit for a pipe. */
export async function summarize(sessionIds: string[], options: SummaryOptions): Promise<void> {
  const { dataDir, json } = options;
  try {
    const view = { now: Date.now(), serveStrategy: null };
    const sessions = await readOnce(dataDir, (db) => sessionIds.flatMap((id) => readSession(db, view, id) ?? []));
    if (json) return console.log(inertJson(sessions));
    const last = sessions.toSorted((a, b) => a.lastAt - b.lastAt).at(-1);
    console.error(
      last
        ? [...sessions.map(describe), howToResume(last, options)].join('\n')
        : 'Plateau recorded no call in this run.',
    );
  } catch (error) {
    console.error(`Plateau cannot tell what the session cost. ${messageOf(error)}`);
  }
}

function describe(session: Session): string {
  const start = `Plateau: session ${session.id.slice(0, 8)}, ${formatCount(session.calls, 'call')}`;
  if (isUnpriced(session)) return `${start}, unpriced. Give the model a price with \`plateau price\`.`;
  if (session.plan.calls > 0) return `${start}; ${describeSavings(session)}. ${describeDollars(session)}`;
  return `${start}, cost ${formatCost(session)}; ${describeSaving(billOf(session))} against an estimated ${formatUsd(session.baselineUsd)}.`;
}

function howToResume(session: Session, { client, dataDir, upstream, via }: SummaryOptions): string {
  const { command, resume } = CLIENT_NAMES[client];
  const folder = dataDir === resolveDataDir() ? [] : ['--data-dir', dataDir];
  const words = [
    ...typedCommand(process.env),
    'run',
    ...(client === DEFAULT_CLIENT ? [] : ['--client', client]),
    ...(via === 'mod' ? ['--via', via] : []),
    ...folder,
    ...(upstream ? ['--upstream', upstream] : []),
  ];
  const leaving = leavingOf(session);
  const price = leaving?.effect === 'resends' && describePrice(leaving, unitOfQuote(session));
  const direct = `Plain \`${command} ${resume}\` would resend all ${formatTokens(session.heldTokens)} tokens${price ? `, for ${price}` : ''}. `;
  return `${leaving ? direct : ''}Resume through Plateau with:\n  ${quote([...words, '--', resume, session.id])}`;
}
