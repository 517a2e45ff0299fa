import { type ReactNode, useId } from 'react';
import { type Session, sessionsApi } from '../../shared/api/sessions.ts';
import { formatProject } from '../../shared/format.ts';
import { LEVELS, type Level, projects, STRATEGIES, type Strategy } from '../../shared/strategies.ts';
import { act } from '../api/act.ts';
import { type Option, Select, Switch } from '../kit/controls.tsx';
import { describeSwitch, LEVEL_NAMES, STRATEGY_NAMES } from './wording.ts';

export const STRATEGY_OPTIONS: readonly Option<Strategy>[] = STRATEGIES.map((value) => ({
  value,
  label: STRATEGY_NAMES[value],
}));

const LEVEL_OPTIONS: readonly Option<Level>[] = LEVELS.map((value) => ({ value, label: LEVEL_NAMES[value] }));

interface ChoiceProps<Value extends string> {
  label: string;
  /** Null follows the next scope up. */
  value: Value | null;
  onChange: (value: Value | null) => void;
  inheritLabel?: string;
}

function InheritingSelect<Value extends string>(
  props: ChoiceProps<Value> & { options: readonly Option<Value>[] },
): ReactNode {
  const { label, value, options, onChange, inheritLabel = 'Default' } = props;
  return (
    <Select<Value | ''>
      label={label}
      value={value ?? ''}
      options={[{ value: '', label: inheritLabel }, ...options]}
      onChange={(chosen) => onChange(chosen === '' ? null : chosen)}
    />
  );
}

export function StrategySelect(props: ChoiceProps<Strategy>): ReactNode {
  return <InheritingSelect {...props} options={STRATEGY_OPTIONS} />;
}

export function LevelSelect(props: ChoiceProps<Level>): ReactNode {
  return <InheritingSelect {...props} options={LEVEL_OPTIONS} />;
}

/** A session's projection switch, what moving it costs, and the menu of the other strategies. */
export function SessionControls({ session }: { session: Session }): ReactNode {
  const { id: sessionId, inForce, choice } = session;
  const noteId = useId();
  const project = formatProject(session.project);
  const choose = (strategy: Strategy | null): void => act(sessionsApi.choose, { sessionId, strategy });
  const inherits = choice.strategy === null && inForce.source !== 'paused';
  return (
    <div className="row">
      <Switch
        label={`Use projection in ${project}`}
        checked={projects(inForce.strategy)}
        disabled={inForce.source === 'paused'}
        describedBy={noteId}
        onChange={(on) => choose(on ? 'auto' : 'compress')}
      />
      <div className="grow switch-words">
        <div>Projection</div>
        <div id={noteId} className="muted small">
          {describeSwitch(session)}
        </div>
      </div>
      <StrategySelect
        label={`Strategy in ${project}`}
        value={choice.strategy}
        inheritLabel={inherits && inForce.source === 'project' ? 'As project' : 'Default'}
        onChange={choose}
      />
    </div>
  );
}
