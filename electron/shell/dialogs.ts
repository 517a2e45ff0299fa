import { type BrowserWindow, dialog, type MessageBoxOptions } from 'electron';
import { messageOf } from '../base/user-error.ts';

export interface Dialogs {
  confirm(question: { message: string; detail: string; action: string }): Promise<boolean>;
  inform(message: string, detail: string): Promise<void>;
  /** Runs a menu's action, and shows its failure, if any, under `message`. */
  attempt(message: string, action: () => Promise<unknown>): void;
}

/** Every box is a sheet on a window. On macOS one with no parent stops the event loop, and with it every stream. */
export function createDialogs(showParent: () => BrowserWindow): Dialogs {
  const show = async (options: MessageBoxOptions): Promise<number> =>
    (await dialog.showMessageBox(showParent(), options)).response;
  return {
    confirm: async ({ message, detail, action }) =>
      (await show({ type: 'question', message, detail, buttons: [action, 'Cancel'], cancelId: 1 })) === 0,
    inform: async (message, detail) => {
      await show({ type: 'info', message, detail });
    },
    attempt: (message, action) =>
      void action().catch((error: unknown) => show({ type: 'error', message, detail: messageOf(error) })),
  };
}
