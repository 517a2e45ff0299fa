import { afterEach, describe, expect, it } from 'vitest';
import { createClient, pageUrl } from '../../shared/api/client.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { APP_MENU_VIEW } from '../../shared/app-menu.ts';
import { mockApi } from '../support/mock.ts';
import { cleanUp } from '../support/service.ts';
import { openApp } from './launch-app.ts';

afterEach(cleanUp);

/** The app after its first-run window has been closed. */
async function settledApp() {
  const upstream = (await mockApi()).url;
  const app = await openApp({ upstream });
  const address = { url: app.service.controlUrl, token: app.service.token };
  await expect.poll(async () => (await app.user.look()).dashboard?.url).toBe(pageUrl(address, '/welcome'));
  await app.user.close('dashboard');
  const isPopoverOpen = async () => (await app.user.look()).popover?.visible;
  return { ...app, upstream, address, isPopoverOpen };
}

describe('the popover', () => {
  it('waits loaded and hidden, and a click shows it under the icon with a page that the service serves', async () => {
    const { user, address, isPopoverOpen, errors } = await settledApp();
    const { popover } = await user.look();
    expect(popover).toMatchObject({ visible: false, url: pageUrl(address, '/popover') });
    expect(await (await fetch(popover!.url)).text()).toContain('<script');

    await user.clickIcon();
    expect((await user.look()).popover).toMatchObject({ visible: true, bounds: { x: 800, y: 31 } });
    await user.clickIcon();
    expect(await isPopoverOpen()).toBe(false);
    expect(errors()).toBe('');
  });

  it('hides on Escape, on close and when its page loses focus, and the click that blurs it does not reopen it', async () => {
    const { user, isPopoverOpen } = await settledApp();
    const ways = [
      () => user.inPage('popover', 'before-input-event', { type: 'keyDown', key: 'Escape' }),
      () => user.close('popover'),
      () => user.inPage('popover', 'page-blur'),
    ];
    for (const hide of ways) {
      await user.clickIcon();
      await user.inPage('popover', 'before-input-event', { type: 'keyDown', key: 'Escape', isComposing: true });
      expect(await isPopoverOpen()).toBe(true);
      await hide();
      expect(await isPopoverOpen()).toBe(false);
    }
    for (const heldMs of [0, 600]) {
      await expect.poll(() => user.clickIcon().then(isPopoverOpen)).toBe(true);
      await user.blurThenClickIcon(heldMs);
      expect(await isPopoverOpen()).toBe(false);
    }
  });

  it('has a menu that sets Launch at Login, installs the command and quits', async () => {
    const { user, address, isPopoverOpen, exited } = await settledApp();
    const link = pageUrl(address, APP_MENU_VIEW);
    await user.clickIcon();
    await user.choose('Launch at Login', link);
    expect([await isPopoverOpen(), (await user.look()).dashboard]).toEqual([true, undefined]);
    await user.choose('Install the “plateau” Command…', link);
    await expect
      .poll(() => user.menu(link))
      .toEqual({ 'Launch at Login': true, 'Remove the “plateau” Command…': null, 'Quit Plateau': null });
    await user.choose('Quit Plateau', link);
    expect(await exited).toBe(0);
  });

  it('comes back at the next click after its page has crashed, and the app stays up with no window', async () => {
    const { user, address } = await settledApp();
    await user.inPage('popover', 'render-process-gone');
    expect((await user.look()).windows).toBe(0);
    await user.clickIcon();
    expect((await user.look()).popover).toMatchObject({ visible: true, url: pageUrl(address, '/popover') });
  });
});

describe('the dashboard', () => {
  it.each(['second-instance', 'activate'] as const)(
    'opens when the app is opened again (%s), since macOS may hide the icon',
    async (event) => {
      const { user, address } = await settledApp();
      await user.openAgain(event);
      await user.openAgain(event);
      expect(await user.look()).toMatchObject({ windows: 2, dashboard: { visible: true, url: pageUrl(address) } });
    },
  );

  it('takes the popover’s links; web links go to the browser, and no page can leave or open a window', async () => {
    const { user, address, did } = await settledApp();
    await user.clickIcon();
    expect(await user.openLink('popover', pageUrl(address, '/session/abc'))).toBe('deny');
    const { popover, dashboard } = await user.look();
    expect(popover?.visible).toBe(false);
    expect(dashboard).toMatchObject({ visible: true, url: pageUrl(address, '/session/abc') });
    expect(dashboard?.webPreferences).toEqual({
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    });

    expect(await user.navigate('dashboard', 'file:///tmp/dropped.html')).toBe(true);
    await user.openLink('dashboard', 'https://example.com/terms');
    await expect.poll(() => did().match(/^open .*/gm)).toEqual(['open https://example.com/terms']);
  });

  it('stays shut at launch once the first run is over', async () => {
    const first = await settledApp();
    await createClient(first.address).call(settingsApi.update, { onboarded: true });
    await first.user.choose('Quit Plateau');
    await first.exited;
    const { user } = await openApp({ upstream: first.upstream, home: first.home });
    // The app asks for its settings at launch, so it has its answer before that to any later request.
    await user.choose('Pause Plateau');
    await expect.poll(async () => (await user.look()).tray?.image).toBe('pausedTemplate.png');
    expect((await user.look()).windows).toBe(1);
  });
});
