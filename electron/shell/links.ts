import { APP_MENU_VIEW } from '../../shared/app-menu.ts';

/** Where a link that asks for a new window leads: to a screen of ours, the app's menu, the browser, or nowhere. */
export type LinkTarget = { to: 'dashboard'; view: string | undefined } | { to: 'menu' | 'browser' | 'nowhere' };

export function linkTarget(link: string, controlUrl: string): LinkTarget {
  const url = URL.parse(link);
  if (url?.protocol === 'https:') return { to: 'browser' };
  // A blob: URL has its maker's origin, so the protocol is checked too.
  if (url?.protocol !== 'http:' || url.origin !== controlUrl) return { to: 'nowhere' };
  const view = new URLSearchParams(url.hash.slice(1)).get('view') ?? undefined;
  return view === APP_MENU_VIEW ? { to: 'menu' } : { to: 'dashboard', view };
}
