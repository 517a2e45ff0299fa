import type { ReactNode } from 'react';
import type { Meter, PlanMeters } from '../../shared/api/overview.ts';
import { formatDuration, formatPercent } from '../../shared/format.ts';
import { MINUTE, useNow } from '../app/time.ts';
import { Progress, type Tone } from '../kit/feedback.tsx';
import './meters.css';

export function Meters({ meters }: { meters: PlanMeters }): ReactNode {
  const now = useNow();
  return (
    <div className="meters">
      <PlanMeter label="5-hour limit" meter={meters.fiveHour} now={now} />
      <PlanMeter label="Weekly limit" meter={meters.weekly} now={now} />
    </div>
  );
}

function toneOf(utilization: number): Tone {
  if (utilization >= 0.9) return 'danger';
  return utilization >= 0.75 ? 'warning' : 'info';
}

function PlanMeter({ label, meter, now }: { label: string; meter: Meter | null; now: number }): ReactNode {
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
    </div>
  );
}
