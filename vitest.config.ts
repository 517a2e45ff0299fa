import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{electron,renderer,shared,build,test}/**/*.test.{ts,tsx}'],
    exclude: ['electron/experiment/tasks/**'],
    // Generous, because nothing here asserts on speed and CI machines are small.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: 2,
  },
});
