import { type ReactNode, useId } from 'react';
import { type Session, sessionsApi } from '../../shared/api/sessions.ts';
import { formatProject } from '../../shared/format.ts';
import { LEVELS, type Level, projects, STRATEGIES, type Strategy } from '../../shared/strategies.ts';
import { act } from '../api/act.ts';
import { type Option, Select, Switch } from '../kit/controls.tsx';
import { describeSwitch, LEVEL_NAMES, STRATEGY_NAMES, titleOf } from './wording.ts';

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
  inheritLabel: string;
}

function InheritingSelect<Value extends string>(
  props: ChoiceProps<Value> & { options: readonly Option<Value>[] },
): ReactNode {
  const { label, value, options, onChange, inheritLabel } = props;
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
  const { id: sessionId, inForce, choice, inherited } = session;
  const noteId = useId();
  const name = `${formatProject(session.project)}: ${titleOf(session).slice(0, 40)} (${sessionId.slice(0, 8)})`;
  const choose = (strategy: Strategy | null): void => act(sessionsApi.choose, { sessionId, strategy });
  return (
    <div className="row">
      <Switch
        label={`Use projection in ${name}`}
        checked={projects(inForce.strategy)}
        disabled={inForce.source === 'paused'}
        describedBy={noteId}
        onChange={(on) => act(sessionsApi.switch, { sessionId, on })}
      />
      <div className="grow switch-words">
        <div>Projection</div>
        <div id={noteId} className="muted small">
          {describeSwitch(session)}
        </div>
      </div>
      <StrategySelect
        label={`Strategy in ${name}`}
        value={choice.strategy}
        inheritLabel={`${inherited.source === 'project' ? 'As project' : 'Default'} (${STRATEGY_NAMES[inherited.strategy]})`}
        onChange={choose}
      />
    </div>
  );
}
