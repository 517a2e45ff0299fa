import { describe, expect, it } from 'vitest';
import * as format from './format.ts';

describe('figures', () => {
  it('keep the sign of a loss, and drop that of rounding noise', () => {
    expect([1234.5, -0.3, 0.004, 0.0096, -1e-12].map(format.formatUsd)).toEqual([
      '$1,234.50',
      '−$0.30',
      '$0.004',
      '$0.01',
      '$0.00',
    ]);
    expect([0.314, -0.04, -0.001].map(format.formatPercent)).toEqual(['31%', '−4%', '0%']);
    expect(format.formatSaving({ costUsd: 0.1 + 0.2, baselineUsd: 0.3 })).toBe('saved $0.00 (0%)');
    expect(format.formatSaving({ costUsd: 0, baselineUsd: 0 })).toBe('saved $0.00 (0%)');
  });

  it('change unit where rounding reaches the next one', () => {
    expect([812, 48_240, 999_900, -1500].map(format.formatTokens)).toEqual(['812', '48.2K', '1M', '−1.5K']);
    expect([59_600, 3_600_000, 93_600_000].map(format.formatDuration)).toEqual(['1 min', '1 h', '1 d 2 h']);
    expect([999_600, 2.5e9].map(format.formatBytes)).toEqual(['1.0 MB', '2.5 GB']);
  });
});

describe('names', () => {
  it('are shortened only where their shape is known', () => {
    const models = ['claude-opus-5-6[1m]', 'claude-sonnet-4-20250514', 'us.anthropic.claude-opus-5'];
    expect(models.map(format.formatModel)).toEqual(['Opus 5.6', 'Sonnet 4', 'us.anthropic.claude-opus-5']);
    expect(['/code/shop/', '/', null].map(format.formatProject)).toEqual(['shop', '/', 'No project']);
  });
});
