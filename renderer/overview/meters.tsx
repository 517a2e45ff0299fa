import type { ReactNode } from 'react';
import { formatDuration, formatPercent, formatProject } from '../../shared/format.ts';
import { type Account, type Meter, meterTitle } from '../../shared/meters.ts';
import { describePace, runsOutAt } from '../../shared/report/pace.ts';
import { MINUTE, useNow } from '../app/time.ts';
import { Progress, type Tone } from '../kit/feedback.tsx';
import './meters.css';

export function Meters({ accounts }: { accounts: readonly Account[] }): ReactNode {
  const now = useNow();
  return accounts.map((account) => (
    <fieldset key={account.id} className="meters" aria-label={account.name}>
      {accounts.length > 1 && <p className="meters-account muted small truncate">{accountLabel(account)}</p>}
      {account.meters.map((meter) => (
        <PlanMeter key={meter.id} meter={meter} now={now} isBrief={accounts.length > 1} />
      ))}
    </fieldset>
  ));
}

export function accountLabel({ name, project }: Account): string {
  return project ? `${name} · last used in ${formatProject(project)}` : name;
}

function toneOf(utilization: number): Tone {
  if (utilization >= 0.9) return 'danger';
  return utilization >= 0.75 ? 'warning' : 'info';
}

/** A brief one gives its pace only as a warning. */
function PlanMeter({ meter, now, isBrief }: { meter: Meter; now: number; isBrief: boolean }): ReactNode {
  const label = `${meterTitle(meter)} limit`;
  const isRunningOut = runsOutAt(meter, now) !== undefined;
  const pace = (isRunningOut || !isBrief) && describePace(meter, now);
  const { utilization, resetsAt } = meter;
  return (
    <div className="meter small">
      <div className="row">
        <span className="grow">{label}</span>
        <strong className="numeric">{formatPercent(utilization)}</strong>
      </div>
      <Progress label={`${label} used`} value={utilization} tone={toneOf(utilization)} />
      {resetsAt && <span className="muted">Resets in {formatDuration(Math.max(MINUTE, resetsAt - now))}</span>}
      {pace && <span className={isRunningOut ? 'bad' : 'muted'}>{pace}</span>}
    </div>
  );
}
