import type { ReactNode } from 'react';
import { type CapsView, capsApi } from '../../shared/api/caps.ts';
import { CAP_NAMES, CAPS, type CapName, type Caps, formatCapValue, NO_CAP, type When } from '../../shared/caps.ts';
import { act } from '../api/act.ts';
import { Field, type Option, Select } from '../kit/controls.tsx';

const UNSET = '';
const WHEN_LABELS: Record<When, string> = { always: 'Always', tight: 'While a limit is running out' };

const NOTES: Record<CapName, string> = {
  effort: 'In public runs, each step above medium added much to a task’s cost and little to its score.',
  subagentEffort: 'They inherit the effort that you asked for, also where prompts are capped.',
  exploreModel: 'Explore only searches and reads, and otherwise runs on your session’s model.',
  subagentModel: 'One whose launch or definition names a model keeps it.',
  trialEffort: 'To try such a setting as Haiku at high effort. This one may be above what was asked for.',
};

function labelOf(name: CapName, value: string | null): string {
  if (value === null || value === NO_CAP) return name === 'trialEffort' ? 'As asked' : 'No cap';
  return `${name === 'trialEffort' ? 'Exactly' : 'At most'} ${formatCapValue(name, value)}`;
}

/** The user's own caps, or with a `project` those that it has in their place. */
export function CapFields({ view, project }: { view: CapsView; project: string | undefined }): ReactNode {
  const { user, choices } = view;
  const own: Partial<Caps> = project ? (view.projects.find((each) => each.project === project)?.caps ?? {}) : user;
  const set = (change: Partial<Caps>): void => act(capsApi.set, { project, ...change });
  const optionsOf = (name: CapName): Option<string>[] => [
    { value: UNSET, label: project ? `Default (${labelOf(name, user[name])})` : labelOf(name, null) },
    ...[...(project ? [NO_CAP] : []), ...choices[CAPS[name].kind].toReversed()].map((value) => ({
      value,
      label: labelOf(name, value),
    })),
  ];
  const whens: Option<When | typeof UNSET>[] = [
    ...(project ? [{ value: UNSET, label: 'Default' } as const] : []),
    { value: 'always', label: WHEN_LABELS.always },
    { value: 'tight', label: WHEN_LABELS.tight },
  ];
  const capsAModel = [own, user].some(({ exploreModel, subagentModel }) => exploreModel ?? subagentModel);
  return (
    <>
      {CAP_NAMES.filter((name) => name !== 'trialEffort' || capsAModel || own.trialEffort).map((name) => (
        <Field key={name} label={CAPS[name].label} note={NOTES[name]}>
          <Select
            label={CAPS[name].label}
            value={own[name] ?? UNSET}
            options={optionsOf(name)}
            onChange={(value) => set({ [name]: value || null })}
          />
        </Field>
      ))}
      <Field
        label="When they hold"
        note="On a plan that is running out, subagents are capped first, then prompts, until the pace eases or the limit resets."
      >
        <Select
          label="When they hold"
          value={own.when ?? (project ? UNSET : 'always')}
          options={whens}
          onChange={(when) => set({ when: when || null })}
        />
      </Field>
    </>
  );
}
