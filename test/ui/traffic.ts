import { answer, read } from '../../electron/lab/mock/steps.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import type { startApp } from './harness.ts';

export const PROJECT = '/work/shop';

/** In the middle of the first file that is read, and so only in a request that shows that file. */
export const OLDEST_LINE = 'export const module0line150';

/** A session that reads more than its ceiling allows, so that its early reads are folded. */
export async function longSession(
  app: Awaited<ReturnType<typeof startApp>>,
  prompt = 'Survey the modules',
  name = 'module',
  project = PROJECT,
) {
  await app.api.call(settingsApi.update, { ceiling: 50_000 });
  const modules = Array.from({ length: 16 }, (_, index) => {
    const lines = Array.from(
      { length: 300 },
      (_, line) => `export const module${index}line${line} = compute(${line});`,
    );
    return [`${name}${index}.js`, lines.join('\n')] as const;
  });
  const steps = [...modules.map(([file]) => read(`${project}/${file}`)), answer('All read.')];
  return app.session(prompt, steps, { project, files: Object.fromEntries(modules) });
}
