import { create } from 'zustand';
import { type ControlAddress, createClient, type LinkState } from '../../shared/api/client.ts';
import type { Change } from '../../shared/api/events.ts';
import { refresh } from './refresh.ts';

export function fragmentValue(name: string): string {
  return new URLSearchParams(location.hash.slice(1)).get(name) ?? '';
}

export const address: ControlAddress = { url: location.origin, token: fragmentValue('token') };
export const client = createClient(address);

export const useLink = create<{ state: LinkState; settingsChanges: number }>(() => ({
  state: address.token ? 'online' : 'refused',
  settingsChanges: 0,
}));

function onChange(change: Change): void {
  if (change.topics.includes('settings')) useLink.setState((link) => ({ settingsChanges: link.settingsChanges + 1 }));
  refresh(change);
}

/**
 * Holds the event stream open only while the page can be seen. A hidden popover then does no work, and background
 * tabs do not use up the browser's six connections. Each new stream starts by refreshing everything.
 */
export function listenWhileVisible(): void {
  let stop: (() => void) | undefined;
  const update = (): void => {
    stop?.();
    stop = undefined;
    if (document.hidden || !address.token) return;
    stop = client.subscribe(onChange, (state) => useLink.setState({ state }));
  };
  document.addEventListener('visibilitychange', update);
  update();
}
