import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { fuzzRuns } from '../../test/support/fuzz.ts';
import { placePopover } from './placement.ts';

it('puts the popover wholly inside any work area, on whole points', async () => {
  const place = fc.integer({ min: -6000, max: 6000 });
  const rectangle = (min: number, max: number) =>
    fc.record({ x: place, y: place, width: fc.integer({ min, max }), height: fc.integer({ min, max }) });
  const isInside = fc.property(rectangle(0, 120), rectangle(300, 6000), (icon, area) => {
    const { x, y, width, height } = placePopover(icon, area, { width: 400, height: 600 });
    expect([x, y, width, height].every(Number.isInteger)).toBe(true);
    expect(x >= area.x && x + width <= area.x + area.width).toBe(true);
    expect(y >= area.y && y + height <= area.y + area.height).toBe(true);
  });
  await fc.assert(isInside, { seed: 1, numRuns: fuzzRuns(100) });
});
