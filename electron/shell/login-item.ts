import { app, shell } from 'electron';
import { UserError } from '../base/user-error.ts';
import type { Dialogs } from './dialogs.ts';

export type LoginItemState = 'on' | 'off' | 'awaiting-approval';

const LOGIN_ITEMS_PANE = 'x-apple.systempreferences:com.apple.LoginItems-Settings.extension';

export function loginItemState(): LoginItemState {
  const { status } = app.getLoginItemSettings();
  if (status === 'requires-approval') return 'awaiting-approval';
  return status === 'enabled' ? 'on' : 'off';
}

/** macOS can decline with no error, so the outcome is read back. */
export async function setLaunchAtLogin(wanted: boolean, dialogs: Dialogs): Promise<void> {
  app.setLoginItemSettings({ openAtLogin: wanted });
  if (!wanted || loginItemState() === 'on') return;
  if (loginItemState() === 'off') {
    throw new UserError(
      'macOS did not add the login item, as can happen to an unsigned build. Add Plateau under Login Items in System Settings.',
    );
  }
  const isAgreed = await dialogs.confirm({
    message: 'macOS needs your approval',
    detail: 'Switch Plateau on under Login Items in System Settings.',
    action: 'Open System Settings',
  });
  if (isAgreed) await shell.openExternal(LOGIN_ITEMS_PANE);
}
