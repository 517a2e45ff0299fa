import { DEFAULT_CLIENT } from '../../shared/clients.ts';
import { useHasClient } from '../connection/use-has-client.ts';
import { Method } from '../kit/disclosure.tsx';
import { useOverview } from '../overview/context.tsx';
import type { ReactNode } from 'react';
import { LEVEL_DESCRIPTIONS, LEVEL_FIGURES, LEVEL_METHOD } from '../../shared/levels.ts';
import { LEVELS, type Level } from '../../shared/strategies.ts';
import { Card } from '../kit/layout.tsx';
import { formatRate } from '../sessions/level-figures.ts';
import { LEVEL_NAMES } from '../sessions/wording.ts';
import { update } from './fields.tsx';
import './level-picker.css';

export function LevelPicker({ chosen }: { chosen: Level }): ReactNode {
  // The figures were measured on one client's sessions, and do not carry over to another's.
  const hasFigures = useHasClient()(DEFAULT_CLIENT);
  return (
    <Card title="Level" note="How readily Auto makes a checkpoint">
      <div className="levels" role="radiogroup" aria-label="Level">
        {LEVELS.map((level) => (
          <LevelChoice key={level} level={level} checked={level === chosen} hasFigures={hasFigures} />
        ))}
      </div>
      {hasFigures && (
        <Method label="Where these figures come from">
          <p>{LEVEL_METHOD} A refetch is a step in which the agent fetches again what had been left out.</p>
        </Method>
      )}
    </Card>
  );
}

function LevelChoice({
  level,
  checked,
  hasFigures,
}: {
  level: Level;
  checked: boolean;
  hasFigures: boolean;
}): ReactNode {
  const { currency } = useOverview();
  const { saving, refetch } = LEVEL_FIGURES[level][currency];
  const figures = {
    [currency === 'plan' ? 'Plan use saved' : 'Bill saved']: formatRate(saving),
    'Refetch rate': formatRate(refetch),
  };
  return (
    <label className="level">
      <span className="row">
        <input type="radio" name="level" checked={checked} onChange={() => update({ level })} />
        <strong>{LEVEL_NAMES[level]}</strong>
      </span>
      <span className="level-words muted small">{LEVEL_DESCRIPTIONS[level]}</span>
      {Object.entries(hasFigures ? figures : {}).map(([name, figure]) => (
        <span key={name} className="row small">
          <span className="grow muted">{name}</span> <strong className="numeric">{figure}</strong>
        </span>
      ))}
    </label>
  );
}
