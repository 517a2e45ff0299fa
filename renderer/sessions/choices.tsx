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

function nameOf(session: Session): string {
  return `${formatProject(session.project)}: ${titleOf(session).slice(0, 40)} (${session.id.slice(0, 8)})`;
}

interface SwitchProps {
  session: Session;
  small?: boolean;
  describedBy?: string;
}

export function ProjectionSwitch({ session, small, describedBy }: SwitchProps): ReactNode {
  const { id: sessionId, inForce } = session;
  return (
    <Switch
      label={`Use projection in ${nameOf(session)}`}
      checked={projects(inForce.strategy)}
      disabled={inForce.source === 'paused'}
      small={small}
      describedBy={describedBy}
      onChange={(on) => act(sessionsApi.switch, { sessionId, on })}
    />
  );
}

export function SessionStrategy({ session }: { session: Session }): ReactNode {
  const { id: sessionId, choice, inherited } = session;
  return (
    <StrategySelect
      label={`Strategy in ${nameOf(session)}`}
      value={choice.strategy}
      inheritLabel={`${inherited.source === 'project' ? 'As project' : 'Default'} (${STRATEGY_NAMES[inherited.strategy]})`}
      onChange={(strategy) => act(sessionsApi.choose, { sessionId, strategy })}
    />
  );
}

/** A session's projection switch, what moving it costs, and the menu of the other strategies. */
export function SessionControls({ session }: { session: Session }): ReactNode {
  const noteId = useId();
  return (
    <div className="row">
      <ProjectionSwitch session={session} describedBy={noteId} />
      <div className="grow switch-words">
        <div>Projection</div>
        <div id={noteId} className="muted small">
          {describeSwitch(session)}
        </div>
      </div>
      <SessionStrategy session={session} />
    </div>
  );
}
