// Plateau's entry under the prompt.
import type { Host, On } from './host.ts';
import type { Answer } from './protocol.ts';
import { inBackground, soon, tryToPost } from './service.ts';
import { whoIs } from './session.ts';
import { standing } from './standing.ts';

/** Prices change as the cache expires, and meters as other sessions work. */
const REFRESH_MS = 15_000;
const NOT_ANSWERING = 'not answering, so this session is not counted. Run `plateau doctor`';

const parts: { savings?: string; caps?: string } = {};
/** There the client puts a warning sign before a mod's own entry, so the words join its status line. */
let isTerminal = false;

export function keepStatus(on: On): void {
  on('session.start', {}, ($, e, next) => {
    isTerminal = e.surface === 'terminal';
    $.ui.status(undefined);
    if (isTerminal) $.clock.every(REFRESH_MS, () => refreshStatus($));
    refreshStatus($);
    return next(e);
  });
  on('classic.SessionStart', { source: ['clear', 'resume', 'fork'] }, ($, e, next) => {
    showStatus($, 'caps', undefined);
    showStatus($, 'savings', undefined);
    return next(e);
  });
  on('ui.render', { component: 'StatusLine' }, (_$, e, next) => {
    const text = [e.props.text, words() && `Plateau: ${words()}`].filter(Boolean).join('\n');
    return next(words() ? { ...e, props: { ...e.props, text } } : e);
  });
}

export function showStatus($: Host, part: keyof typeof parts, text: string | undefined): void {
  if (parts[part] === text) return;
  parts[part] = text;
  if (isTerminal) $.ui.invalidate('ui.render');
  else $.ui.status(words() || undefined);
}

export function showSavings($: Host, { isUnreachable, status }: Answer): void {
  showStatus($, 'savings', isUnreachable ? NOT_ANSWERING : status);
}

/** It starts no stopped service, and shows no figure that it could not confirm. */
function refreshStatus($: Host): void {
  if (!standing.isHeard) return;
  void inBackground(async () => {
    const { status, isUnreachable } = await tryToPost($, { type: 'status', who: await whoIs($) }, soon());
    if (!isUnreachable || parts.savings !== NOT_ANSWERING) showStatus($, 'savings', status);
  });
}

function words(): string {
  return [parts.savings, parts.caps].filter(Boolean).join(' · ');
}
