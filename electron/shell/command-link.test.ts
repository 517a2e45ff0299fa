import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { commandLinkState, linkCommand, unlinkCommand } from './command-link.ts';

const command = "/Apps/Jo's $(tools)/Plateau.app/Contents/Resources/bin/plateau";
const never = () => Promise.reject(new Error('asked for a password'));
const linkIn = (files = {}) => path.join(throwawayFolder(files), 'bin', 'plateau');

describe('the command on the PATH', () => {
  it('is linked and unlinked with no password where the folder is the user’s, whatever the app’s path', async () => {
    const link = linkIn();
    expect(await linkCommand({ link, command }, never)).toBe(true);
    expect(fs.readlinkSync(link)).toBe(command);
    expect(commandLinkState({ link, command })).toBe('ours');
    await unlinkCommand({ link, command }, never);
    expect(commandLinkState({ link, command })).toBe('absent');
  });

  it('replaces the link of a copy that has moved', async () => {
    const link = linkIn();
    await linkCommand({ link, command: '/Old/Plateau.app/Contents/Resources/bin/plateau' }, never);
    expect(commandLinkState({ link, command })).toBe('stale');
    await linkCommand({ link, command }, never);
    expect(fs.readlinkSync(link)).toBe(command);
  });

  it('leaves another program of that name alone', async () => {
    const link = linkIn({ 'bin/plateau': 'theirs' });
    await expect(linkCommand({ link, command }, never)).rejects.toThrow('is not the app’s');
    await unlinkCommand({ link, command }, never);
    expect(fs.readFileSync(link, 'utf8')).toBe('theirs');
  });

  it('asks for an administrator where the folder cannot be written, and takes no for an answer', async () => {
    const link = linkIn();
    // Not even root can make a folder behind a dangling link.
    fs.symlinkSync('/nowhere/at/all', path.dirname(link));
    const cancel = vi.fn(async () => false);
    expect(await linkCommand({ link, command }, cancel)).toBe(false);
    expect(cancel).toHaveBeenCalledWith(expect.arrayContaining([command, link]));
  });
});
