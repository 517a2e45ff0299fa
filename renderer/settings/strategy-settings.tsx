import type { ReactNode } from 'react';
import { connectionApi } from '../../shared/api/connection.ts';
import { type Project, projectsApi } from '../../shared/api/settings.ts';
import { formatCount, formatProject } from '../../shared/format.ts';
import type { Settings } from '../../shared/settings.ts';
import { STRATEGY_DESCRIPTIONS } from '../../shared/strategies.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { Field, Select } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { useOverview } from '../overview/context.tsx';
import { LevelSelect, STRATEGY_OPTIONS, StrategySelect } from '../sessions/choices.tsx';
import { LEVEL_NAMES, STRATEGY_NAMES } from '../sessions/wording.ts';
import { SwitchField, TextField, update } from './fields.tsx';
import { LevelPicker } from './level-picker.tsx';
import { parseNames, parseOptionalNumber } from './parse.ts';

export function StrategySettings({ settings }: { settings: Settings }): ReactNode {
  const strategy = useOverview().status.serveStrategy ?? settings.strategy;
  const connections =
    useQuery(connectionApi.clients, undefined, ['connection']).data?.map(({ status }) => status) ?? [];
  const isMod = connections.some(({ via }) => via === 'mod');
  const proxyOnly = isMod ? ' Only the proxy can do this, and you use the mod.' : '';
  return (
    <>
      <Card flush>
        <Field label="Default strategy" note={STRATEGY_DESCRIPTIONS[strategy]}>
          <Select
            label="Default strategy"
            value={strategy}
            options={STRATEGY_OPTIONS}
            onChange={(chosen) => update({ strategy: chosen })}
          />
        </Field>
      </Card>
      <LevelPicker chosen={settings.level} />
      <Card title="Checkpoints and cache" flush>
        <TextField
          label="Ceiling"
          note={`A context larger than this forces a checkpoint, even one that costs more than it saves.${proxyOnly}`}
          value={settings.ceiling === null ? '' : formatCount(settings.ceiling)}
          placeholder="None"
          size={10}
          unit="tokens"
          parse={(text) => {
            const tokens = parseOptionalNumber(text, 20_000, 1_000_000);
            return { ceiling: tokens && Math.round(tokens) };
          }}
        />
        <TextField
          label="Tools never to fold"
          note="Their calls and results stay whole. Separate names with commas."
          value={settings.neverFold.join(', ')}
          placeholder="None"
          size={28}
          parse={(text) => ({ neverFold: parseNames(text) })}
        />
        <SwitchField
          settings={settings}
          name="extendCache"
          label="Keep the cache through pauses"
          note={`Asks for the 1-hour cache where your pauses make it cheaper, if the provider has one.${proxyOnly}`}
        />
        <SwitchField
          settings={settings}
          name="checkDisk"
          label="Compare files with the disk"
          note="Only to learn that a file has changed. Nothing from the disk is sent."
        />
        <SwitchField
          settings={settings}
          name="checkGuardedFolders"
          label="Also in folders that macOS guards"
          note="Desktop, Documents, Downloads, iCloud and other volumes. macOS asks you first."
        />
        {connections.some(({ ways }) => ways.includes('mod')) && (
          <SwitchField
            settings={settings}
            name="modAnswersCompaction"
            label="Let the mod answer auto-compaction"
            note="It makes a checkpoint in place of a paid summary, if that frees enough room."
          />
        )}
      </Card>
      <Projects />
    </>
  );
}

function Projects(): ReactNode {
  const query = useQuery(projectsApi.list, undefined, ['settings', 'calls']);
  return (
    <Card
      title="Projects"
      note="Strategy and level for a folder, those inside it and its worktrees. A session’s own choice wins."
      flush
    >
      <Loaded query={query}>
        {(projects) =>
          projects.length === 0 ? (
            <Field label={<span className="muted">A project appears here after its first session.</span>} />
          ) : (
            projects.map((each) => <ProjectField key={each.project} {...each} />)
          )
        }
      </Loaded>
    </Card>
  );
}

function ProjectField({ project, sessions, choice, inherited }: Project): ReactNode {
  const name = formatProject(project);
  return (
    <Field label={name} note={`${project} · ${formatCount(sessions, 'session')}`}>
      <StrategySelect
        label={`Strategy for ${name}`}
        inheritLabel={`Default (${STRATEGY_NAMES[inherited.strategy]})`}
        value={choice.strategy}
        onChange={(strategy) => act(projectsApi.choose, { project, strategy })}
      />
      <LevelSelect
        label={`Level for ${name}`}
        inheritLabel={`Default (${LEVEL_NAMES[inherited.level]})`}
        value={choice.level}
        onChange={(level) => act(projectsApi.choose, { project, level })}
      />
    </Field>
  );
}
