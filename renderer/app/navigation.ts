import { create } from 'zustand';
import { pageUrl } from '../../shared/api/client.ts';
import { address, fragmentValue } from '../api/link.ts';

const HOME = '/live';

function currentView(): string {
  return fragmentValue('view') || HOME;
}

/** The screen that the address names, such as `/session/ID`. */
export const useView = create<string>(currentView);

const useFragment = create<string>(() => location.hash);

/** A page's own state, such as a search. It is in the address, so that it outlasts Back and a reload. */
export function useParameter(name: string): string {
  return useFragment((fragment) => new URLSearchParams(fragment.slice(1)).get(name) ?? '');
}

export function setParameters(parameters: Record<string, string>): void {
  history.replaceState(null, '', hrefTo(currentView(), parameters));
  useFragment.setState(location.hash, true);
}

/** The address at which each screen was last seen. */
const lastSeen = new Map<string, string>();

export function followAddress(): void {
  const remember = (): void => void lastSeen.set(currentView(), location.href);
  remember();
  useFragment.subscribe(remember);
  addEventListener('hashchange', () => {
    // A new token changes only the fragment, for which the browser does not load the page again.
    if (fragmentValue('token') !== address.token) return location.reload();
    useView.setState(currentView(), true);
    useFragment.setState(location.hash, true);
  });
}

/** An empty parameter is left out. */
export function hrefTo(view: string, parameters: Record<string, string> = {}): string {
  const more = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value !== '')).toString();
  return pageUrl(address, view) + (more && `&${more}`);
}

/** Shows a screen as the user left it, with its search and its page. */
export function goTo(view: string): void {
  location.assign(lastSeen.get(view) ?? hrefTo(view));
}

/** From the popover a link opens a new window, which the app turns into its dashboard. */
export function linkTo(view: string): { href: string; target?: string } {
  return { href: hrefTo(view), target: currentView() === '/popover' ? '_blank' : undefined };
}

export const SESSION_TABS = ['session', 'inspector', 'decisions'] as const;
export type SessionTab = (typeof SESSION_TABS)[number];

export function sessionView(sessionId: string, tab: SessionTab = 'session'): string {
  return `/${tab}/${sessionId}`;
}

/** Whether the menu-bar app shows this page, and not a browser. */
export const IN_APP = navigator.userAgent.includes('Electron');
