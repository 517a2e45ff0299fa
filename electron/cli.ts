import { runCli } from './commands/support/program.ts';
import { keepNewSpaceSmall } from './base/heap.ts';
import { restoreKeptVariables } from './install/kept-variables.ts';

restoreKeptVariables(process.env);
// Loaded on demand, so that a quick command such as `statusline` does not pay for the others.
process.exitCode = await runCli(process.argv, {
  serve() {
    keepNewSpaceSmall();
    return import('./commands/serve.ts');
  },
  run: () => import('./commands/run.ts'),
  connect: () => import('./commands/connect.ts'),
  disconnect: () => import('./commands/disconnect.ts'),
  doctor: () => import('./commands/doctor.ts'),
  uninstall: () => import('./commands/uninstall.ts'),
  sessions: () => import('./commands/sessions.ts'),
  strategy: () => import('./commands/strategy.ts'),
  cap: () => import('./commands/cap.ts'),
  price: () => import('./commands/price.ts'),
  export: () => import('./commands/export.ts'),
  open: () => import('./commands/open.ts'),
  statusline: () => import('./commands/statusline.ts'),
  analyze: () => import('./commands/analyze.ts'),
  advise: () => import('./commands/advise.ts'),
  trial: () => import('./commands/trial.ts'),
  predict: () => import('./commands/predict.ts'),
  experiment: () => import('./commands/experiment.ts'),
  demo: () => import('./commands/demo.ts'),
});
