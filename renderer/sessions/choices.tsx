import { type WayOut, wayOutOf } from '../../shared/quote.ts';
import { leavingOf } from '../../shared/report/leaving.ts';
import { ConfirmDialog } from '../kit/confirm.tsx';
import { PriceOfLeaving } from '../overview/leaving.tsx';
import { type ReactNode, useState } from 'react';
import { type Session, sessionsApi } from '../../shared/api/sessions.ts';
import { formatProject } from '../../shared/format.ts';
import { LEVELS, type Level, projects, STRATEGIES, type Strategy } from '../../shared/strategies.ts';
import { act } from '../api/act.ts';
import { type Option, Select, Switch } from '../kit/controls.tsx';
import { LEVEL_NAMES, STRATEGY_NAMES, titleOf } from './wording.ts';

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

/** Makes a change of strategy at once where it is free, and otherwise gives the price and asks first. */
function usePricedChange(session: Session): [question: ReactNode, (to: Strategy, change: () => void) => void] {
  const [asked, setAsked] = useState<{ way: WayOut; change: () => void }>();
  const request = (to: Strategy, change: () => void): void => {
    const way = wayOutOf(to);
    const isNewPrice =
      way && way !== wayOutOf(session.inForce.strategy) && leavingOf(session, way)?.effect === 'resends';
    if (isNewPrice && session.inForce.source !== 'paused') setAsked({ way, change });
    else change();
  };
  const question = asked && (
    <ConfirmDialog
      verb="Switch off"
      question="Switch projection off?"
      onConfirm={asked.change}
      onClose={() => setAsked(undefined)}
    >
      <PriceOfLeaving sessions={[session]} way={asked.way} />
    </ConfirmDialog>
  );
  return [question, request];
}

interface SwitchProps {
  session: Session;
  small?: boolean;
}

export function ProjectionSwitch({ session, small }: SwitchProps): ReactNode {
  const { id: sessionId, inForce, switchesTo } = session;
  const [question, request] = usePricedChange(session);
  return (
    <>
      <Switch
        label={`Use projection in ${nameOf(session)}`}
        checked={projects(inForce.strategy)}
        disabled={inForce.source === 'paused'}
        small={small}
        onChange={(on) => request(switchesTo, () => act(sessionsApi.switch, { sessionId, on }))}
      />
      {question}
    </>
  );
}

export function SessionStrategy({ session }: { session: Session }): ReactNode {
  const { id: sessionId, choice, inherited } = session;
  const [question, request] = usePricedChange(session);
  return (
    <>
      <StrategySelect
        label={`Strategy in ${nameOf(session)}`}
        value={choice.strategy}
        inheritLabel={`${inherited.source === 'project' ? 'As project' : 'Default'} (${STRATEGY_NAMES[inherited.strategy]})`}
        onChange={(strategy) =>
          request(strategy ?? inherited.strategy, () => act(sessionsApi.choose, { sessionId, strategy }))
        }
      />
      {question}
    </>
  );
}

/** A session's projection switch, and the menu of the other strategies. */
export function SessionControls({ session }: { session: Session }): ReactNode {
  return (
    <div className="row">
      <ProjectionSwitch session={session} />
      <div className="grow">
        Projection
        {session.via === 'mod' && <div className="muted small">Through the mod, so off undoes no checkpoint</div>}
      </div>
      <SessionStrategy session={session} />
    </div>
  );
}
