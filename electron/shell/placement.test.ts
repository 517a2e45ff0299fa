import { describe, expect, it } from 'vitest';
import { anchorOf, placePopover } from './placement.ts';

const SIZE = { width: 400, height: 600 };
const LAPTOP = { x: 0, y: 25, width: 1440, height: 875 };
const iconAt = (x: number, y = 0) => ({ x, y, width: 30, height: 24 });
const NO_ICON = { x: 0, y: 0, width: 0, height: 0 };

describe('the popover', () => {
  it('hangs centred under the icon', () => {
    expect(placePopover(iconAt(985), LAPTOP, SIZE)).toEqual({ x: 800, y: 31, ...SIZE });
  });

  it('stays on the screen when the icon is near its edge', () => {
    expect(placePopover(iconAt(1400), LAPTOP, SIZE).x).toBe(1034);
    expect(placePopover(iconAt(10), LAPTOP, SIZE).x).toBe(6);
  });

  it('follows the icon to a display above and to the left of the main one', () => {
    const display = { x: -2560, y: -1415, width: 2560, height: 1415 };
    expect(placePopover(iconAt(-515, -1440), display, SIZE)).toEqual({ x: -700, y: -1409, ...SIZE });
  });

  it('clears a menu bar that hides itself', () => {
    expect(placePopover(iconAt(985), { ...LAPTOP, y: 0 }, SIZE).y).toBe(30);
  });

  it.each([
    ['has no size', NO_ICON],
    ['is pushed off the screen', iconAt(-4000, 900)],
  ])('goes to the top right corner when the icon %s', (_, icon) => {
    expect(placePopover(icon, LAPTOP, SIZE)).toEqual({ x: 1034, y: 31, ...SIZE });
  });

  it('opens on the icon’s display, or on the pointer’s when the icon has no place', () => {
    const pointer = { x: -300, y: 40 };
    expect(anchorOf(iconAt(985), pointer)).toEqual({ x: 1000, y: 12 });
    expect(anchorOf(NO_ICON, pointer)).toEqual(pointer);
  });
});
