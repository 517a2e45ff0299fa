import { type Command, InvalidArgumentError, Option } from 'commander';
import { type CapsView, type Carrier, capsApi } from '../../shared/api/caps.ts';
import {
  CAP_NAMES,
  CAPS,
  type CapName,
  type Caps,
  describeCaps,
  hasCap,
  NO_CAP,
  NO_CAPS,
  WHEN_WORDS,
  WHENS,
} from '../../shared/caps.ts';
import { formatCount } from '../../shared/format.ts';
import { CAP_SUPPORT } from '../clients/registry.ts';
import { confirm, yesOption } from './support/confirm.ts';
import { projectFolder } from './support/lookup.ts';
import { dataDirOption, jsonOption, printJson } from './support/options.ts';
import { announceConnection, withSteering } from './support/steering.ts';
import { plainText } from './support/table.ts';

const INHERIT = 'inherit';

type Options = Partial<Caps> & { dataDir: string; project?: string; off?: boolean; yes?: boolean; json?: boolean };

const HELP = `
Each cap also takes "${NO_CAP}". With --project, that exempts the project, and "${INHERIT}" follows your own cap again.
In a session, /plateau-uncap lifts the caps for the next prompt, and /plateau-uncap session until it ends.

Examples:
  plateau cap                                     show the caps, and what they have saved
  plateau cap --effort medium --subagent-effort medium --explore-model haiku
  plateau cap --when tight                        only while a limit is on course to run out
  plateau cap --project . --effort high           for this folder and those inside it`;

function capOption(name: CapName, flag: string, description: string): Option {
  const { kind } = CAPS[name];
  const choices = CAP_SUPPORT.choices[kind];
  return new Option(`${flag} <${kind}>`, `${description}: ${choices.join(', ')}`).argParser((typed) => {
    if ([...choices, NO_CAP, INHERIT].includes(typed)) return typed;
    throw new InvalidArgumentError(`Choose from ${[...choices, NO_CAP].join(', ')}.`);
  });
}

export function register(program: Command): void {
  program
    .command('cap')
    .description("show or set ceilings on effort, and on subagents' models")
    .addOption(capOption('effort', '--effort', 'the most effort for a prompt'))
    .addOption(capOption('subagentEffort', '--subagent-effort', 'the most effort for a subagent'))
    .addOption(capOption('exploreModel', '--explore-model', 'the largest model for Explore'))
    .addOption(capOption('subagentModel', '--subagent-model', 'the largest model for subagents that name none'))
    .addOption(capOption('trialEffort', '--trial-effort', 'in the trial, the effort of a subagent on a capped model'))
    .addOption(new Option('--when <when>', 'when they hold (at first: always)').choices(WHENS))
    .option('--project <folder>', 'for sessions started in this folder', projectFolder)
    .addOption(
      new Option('--off', "remove your caps, or with --project that project's").conflicts([...CAP_NAMES, 'when']),
    )
    .addOption(yesOption())
    .addOption(jsonOption())
    .addOption(dataDirOption())
    .addHelpText('after', HELP)
    .action(showOrSet);
}

function changeIn(options: Options): Partial<Caps> {
  if (options.off) return NO_CAPS;
  const given = [...CAP_NAMES, 'when' as const].filter((name) => options[name] !== undefined);
  return Object.fromEntries(given.map((name) => [name, options[name] === INHERIT ? null : options[name]]));
}

async function showOrSet(options: Options): Promise<void> {
  const { dataDir, project } = options;
  const change = changeIn(options);
  const place = { env: process.env, cwd: project ?? process.cwd(), dataDir };
  const version = hasCap(change) ? await CAP_SUPPORT.installedVersion(process.env) : undefined;
  const before = CAP_SUPPORT.carrier(place, NO_CAPS, version);
  const loadsMod = before.state === 'needs-mod' && (hasCap(change) || (options.yes && !options.off));
  if (loadsMod) {
    console.error(before.explanation);
    if (!options.yes) await confirm('Load the mod?');
    await CAP_SUPPORT.loadCarrier(place);
    await announceConnection(dataDir);
  }
  const view = await withSteering(dataDir, (api) =>
    Object.keys(change).length > 0 ? api.call(capsApi.set, { project, ...change }) : api.call(capsApi.get),
  );
  const carrier = CAP_SUPPORT.carrier(place, view.user, version);
  if (options.json) printJson({ ...view, carrier });
  else console.log(describe(view, carrier).join('\n'));
}

function describe({ user, projects, notes, savings }: CapsView, carrier: Carrier): string[] {
  const scopes = [
    hasCap(user) && `Caps: ${describeCaps(user)}; ${WHEN_WORDS[user.when ?? 'always']}.`,
    ...projects.map(({ project, caps }) => `${plainText(project)}: ${describeProject(caps)}.`),
  ].filter((line) => line !== false);
  const isAnySet = hasCap(user) || projects.some(({ caps }) => hasCap(caps));
  const unheld = isAnySet ? [carrier.explanation, carrier.ownSettings].filter((line) => line !== null) : [];
  if (isAnySet && carrier.state === 'needs-mod') unheld.push('`plateau cap --yes` loads it.');
  const saved = savings.map(
    ({ prompts, subagents, text }) =>
      `In the last week caps lowered ${formatCount(prompts, 'prompt')} and ${formatCount(subagents, 'subagent')}: ${text}.`,
  );
  const assumptions = new Set(savings.map(({ assumption }) => assumption));
  return [...(isAnySet ? [] : ['No cap is set.']), ...scopes, ...notes, ...unheld, ...saved, ...assumptions];
}

function describeProject(caps: Caps): string {
  const exempt = CAP_NAMES.filter((name) => caps[name] === NO_CAP).map((name) => `${CAPS[name].label}: not capped`);
  return [describeCaps(caps), ...exempt, caps.when && WHEN_WORDS[caps.when]].filter(Boolean).join('; ');
}
