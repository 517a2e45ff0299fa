import { type Command, Option } from 'commander';
import { settingsApi } from '../../shared/api/settings.ts';
import {
  type Difference,
  describeCapGroups,
  describeCheckpointGroups,
  formatInterval,
  formatDifference,
  OUTCOMES,
  TRIAL_DESCRIPTION,
  type TrialSummary,
} from '../../shared/api/trial.ts';
import { readTrial } from '../analysis/trial/summary.ts';
import { readOnce } from '../store/reader.ts';
import { dataDirOption, jsonOption, printJson } from './support/options.ts';
import { withSteering } from './support/steering.ts';
import { formatTable } from './support/table.ts';

export function register(program: Command): void {
  program
    .command('trial')
    .description('show what checkpoints and caps do to your own work, by withholding some of them')
    .addOption(new Option('--on', 'start withholding').conflicts('off'))
    .option('--off', 'stop, and keep what was measured')
    .addOption(jsonOption())
    .addOption(dataDirOption())
    .action(async ({ dataDir, on, off, json }: { dataDir: string; on?: boolean; off?: boolean; json?: boolean }) => {
      if (on || off) await withSteering(dataDir, (api) => api.call(settingsApi.update, { trial: !off }));
      const summary = await readOnce(dataDir, (db) => readTrial(db, Date.now()));
      if (json) printJson(summary);
      else console.log(describe(summary));
    });
}

function describe(summary: TrialSummary): string {
  const { isOn, differences, verdict, isHarmful, caps } = summary;
  return [
    `The trial is ${isOn ? 'on' : 'off; `plateau trial --on` starts it'}. ${TRIAL_DESCRIPTION}`,
    describeCheckpointGroups(summary),
    tableOf(differences, 'WITH CHECKPOINTS'),
    verdict + (isHarmful ? ' Choose it with `plateau strategy --default --level careful`.' : ''),
    ...caps.flatMap((each) => [describeCapGroups(each), tableOf(each.differences, 'WITH CAPS'), each.verdict]),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function tableOf(differences: readonly Difference[], title: string): string | undefined {
  if (differences.length === 0) return undefined;
  return formatTable(differences, [
    { title: 'FOR EACH PROMPT', cell: ({ id }) => OUTCOMES[id].label },
    { title, cell: (each) => formatDifference(each, each.value), align: 'right' },
    { title: '95% INTERVAL', cell: formatInterval },
  ]);
}
