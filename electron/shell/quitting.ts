import { app, powerMonitor } from 'electron';
import type { Service } from '../service/types.ts';
import { messageOf } from '../base/user-error.ts';
import type { Dialogs } from './dialogs.ts';

interface QuitParts {
  service: Service;
  dialogs: Dialogs;
  handBack(this: void): Promise<void>;
  /** Takes the icon and the windows away. It may be called twice. */
  vanish(this: void): void;
  /** Runs last, if something other than Quit stopped the service. */
  afterOutsideStop(this: void): Promise<void>;
}

/** The app ends when its service has, whoever stopped it. Quit only starts that, so that no stream is cut. */
export function manageQuitting({ service, dialogs, handBack, vanish, afterOutsideStop }: QuitParts): void {
  let isLeaving = false;

  async function leave(): Promise<void> {
    try {
      await handBack();
    } catch (error) {
      isLeaving = await dialogs.confirm({
        message: 'Running sessions may lose their connection',
        detail: `Plateau could not leave a service running for them. ${messageOf(error)}`,
        action: 'Quit Anyway',
      });
      if (!isLeaving) return;
      void service.close();
    }
    vanish();
  }

  app.on('before-quit', (event) => {
    event.preventDefault();
    if (isLeaving) return;
    isLeaving = true;
    void leave();
  });
  // At logout there is nobody to hand back to, and a refused quit would hold the logout up.
  powerMonitor.on('shutdown', () => {
    void service.close(0);
    app.exit(0);
  });
  void service.closed
    .then(vanish)
    .then(() => (isLeaving ? undefined : afterOutsideStop()))
    .finally(() => app.exit(0));
}
