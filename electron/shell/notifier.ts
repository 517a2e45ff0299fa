import { capsApi } from '../../shared/api/caps.ts';
import type { Caller } from '../../shared/api/client.ts';
import { Notification } from 'electron';
import { createNoticeFilter } from './notices.ts';
import type { Snapshot } from './snapshot.ts';

/** Gives the function that takes each snapshot and shows what is news in it, with no sound. */
export function createNotifier(openDashboard: (view: string) => void, api: Caller): (snapshot: Snapshot) => void {
  const newsIn = createNoticeFilter();
  // A notification that is collected as garbage no longer hears its click.
  const showing = new Set<Notification>();
  return (snapshot) => {
    for (const { title, body, view, caps } of newsIn(snapshot, Date.now())) {
      if (!Notification.isSupported()) return;
      const actions = caps && { actions: [{ type: 'button' as const, text: 'Cap' }] };
      const notification = new Notification({ title, body, silent: true, ...actions });
      showing.add(notification);
      notification.on('click', () => openDashboard(view));
      // Where the caps cannot be set, their page says why.
      if (caps)
        notification.on('action', () => void api.call(capsApi.accept, { caps }).catch(() => openDashboard(view)));
      notification.on('close', () => showing.delete(notification));
      // macOS refuses those of an unsigned app. The icon and the popover show the same facts.
      notification.on('failed', (_event, reason) => {
        showing.delete(notification);
        console.error(`plateau: macOS did not show a notification: ${reason}`);
      });
      notification.show();
    }
  };
}
