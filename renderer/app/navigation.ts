import { create } from 'zustand';
import { pageUrl } from '../../shared/api/client.ts';
import { address, fragmentValue } from '../api/link.ts';

const HOME = '/live';

function currentView(): string {
  return fragmentValue('view') || HOME;
}

/** The screen that the address names, such as `/session/ID`. */
export const useView = create<string>(currentView);

export function followAddress(): void {
  addEventListener('hashchange', () => {
    // A new token changes only the fragment, for which the browser does not load the page again.
    if (fragmentValue('token') === address.token) useView.setState(currentView(), true);
    else location.reload();
  });
}

export function hrefTo(view: string): string {
  return pageUrl(address, view);
}

export function goTo(view: string): void {
  location.assign(hrefTo(view));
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
