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

/** The app sends a new window of our own origin to its dashboard. */
export function openInDashboard(view: string): void {
  open(hrefTo(view), 'dashboard');
}

export function sessionView(sessionId: string): string {
  return `/session/${sessionId}`;
}

/** Whether the menu-bar app shows this page, and not a browser. */
export const IN_APP = navigator.userAgent.includes('Electron');
