// What is particular to Claude Code in the caps.
import { questionSchema } from './questions.ts';
import { clientVersion } from '../doctor/version-check.ts';
import { type Caps, hasCap, NO_CAP } from '../../../../shared/caps.ts';
import { EFFORTS } from '../../../core/predictor/effort-steps.ts';
import type { CapSupport } from '../../interfaces/caps.ts';
import { currentOf } from '../advice/models.ts';
import { carrierOf, loadMod } from '../connection/cap-carrier.ts';
import { modelCapOf } from './launch.ts';

/** On these the client sends an effort as a message. On any other it is a parameter, and part of the cache's key. */
const EFFORT_AS_MESSAGE = /claude-((opus|sonnet|haiku)-(5-[5-9]|[6-9])|(fable|mythos)-(5-[1-9]|[6-9]))(?!\d)/;

export const claudeCaps: CapSupport = {
  client: 'claude',
  choices: { effort: [...EFFORTS], model: ['haiku', 'sonnet', 'opus'] },
  offers: [
    { caps: { effort: 'medium', subagentEffort: 'medium', exploreModel: 'haiku' } },
    { caps: { effort: 'low', subagentEffort: 'low', exploreModel: 'haiku' }, caveat: 'The work may be worse.' },
  ],
  notesOn,
  keepsCacheAcrossEfforts: (model) => EFFORT_AS_MESSAGE.test(model),
  modelCapOf,
  modelOf: (family) => currentOf(family) ?? family,
  carrier: carrierOf,
  installedVersion: clientVersion,
  loadCarrier: loadMod,
  questionSchema,
};

function notesOn(caps: Caps): string[] {
  const { effort, subagentEffort, exploreModel, subagentModel, trialEffort } = caps;
  const notes = [
    [effort, subagentEffort].includes('low') &&
      'No public result shows that the work stays as good at low effort. The trial can measure it on yours.',
    subagentModel === 'haiku' &&
      'No public result shows that Haiku does a subagent’s work as well. The trial can measure it on yours.',
    subagentModel === 'sonnet' && 'On long tasks in public runs, Sonnet cost more than Opus for a like score.',
    hasCap({ effort }) &&
      !subagentEffort &&
      'Subagents keep the effort that was asked for: they have a cap of their own.',
    trialEffort &&
      trialEffort !== NO_CAP &&
      !hasCap({ exploreModel, subagentModel }) &&
      'The effort on trial holds only for a subagent whose model is capped.',
  ];
  return notes.filter((note) => typeof note === 'string');
}
