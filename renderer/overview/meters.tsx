import type { ReactNode } from 'react';
import type { Meter, PlanMeters } from '../../shared/api/overview.ts';
import { formatDuration, formatPercent } from '../../shared/format.ts';
import { describePace, METER_NAMES, METERS, type MeterName, paceOf } from '../../shared/report/pace.ts';
import { MINUTE, useNow } from '../app/time.ts';
import { Progress, type Tone } from '../kit/feedback.tsx';
import './meters.css';

export function Meters({ meters }: { meters: PlanMeters }): ReactNode {
  const now = useNow();
  return (
    <div className="meters">
      {METER_NAMES.map((name) => (
        <PlanMeter key={name} name={name} meter={meters[name]} now={now} />
      ))}
    </div>
  );
}

function toneOf(utilization: number): Tone {
  if (utilization >= 0.9) return 'danger';
  return utilization >= 0.75 ? 'warning' : 'info';
}

function PlanMeter({ name, meter, now }: { name: MeterName; meter: Meter | null; now: number }): ReactNode {
  const label = `${METERS[name].label} limit`;
  const pace = meter && paceOf(name, meter, now);
  const used = meter?.utilization ?? 0;
  return (
    <div className="meter small">
      <div className="row">
        <span className="grow">{label}</span>
        {meter && <strong className="numeric">{formatPercent(used)}</strong>}
      </div>
      <Progress label={`${label} used`} value={used} tone={toneOf(used)} />
      {!meter && <span className="muted">Shown after the next call</span>}
      {meter?.resetsAt && (
        <span className="muted">Resets in {formatDuration(Math.max(MINUTE, meter.resetsAt - now))}</span>
      )}
      {pace && <span className={pace.reachedInMs === undefined ? 'muted' : 'bad'}>{describePace(name, pace)}</span>}
    </div>
  );
}
