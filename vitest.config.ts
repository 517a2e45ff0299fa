import { defineConfig } from 'vitest/config';

// These use dist/ or a browser. A run that includes none of them builds nothing.
const ON_THE_BUILD = ['test/{app,ui}/**/*.test.{ts,tsx}', '{electron,test}/**/*.built.test.ts'];
// A real client orders its commands, prompts and reloads by its own timers, so a test of one can lose a race with it.
const WITH_A_CLIENT = ['test/{client,codex}/**/*.test.ts'];

export default defineConfig({
  test: {
    // Generous, because nothing here asserts on speed and CI machines are small.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: 2,
    setupFiles: 'test/support/setup.ts',
    projects: [
      {
        extends: true,
        test: {
          name: 'source',
          include: ['{electron,renderer,shared,build,test}/**/*.test.{ts,tsx}'],
          exclude: [...ON_THE_BUILD, ...WITH_A_CLIENT],
        },
      },
      {
        extends: true,
        test: { name: 'clients', include: WITH_A_CLIENT, exclude: ON_THE_BUILD, retry: 2 },
      },
      {
        extends: true,
        test: { name: 'built', include: ON_THE_BUILD, globalSetup: 'build/global-setup.ts' },
      },
    ],
  },
});
