import type { ReactNode } from 'react';
import { formatPercent, formatProject } from '../../shared/format.ts';
import { type Account, type Meter, meterTitle, nameAccount } from '../../shared/meters.ts';
import { timeGone, warnOfPace } from '../../shared/report/pace.ts';
import { formatTimeLeft, useNow } from '../app/time.ts';
import { Progress } from '../kit/feedback.tsx';
import './meters.css';

/** Every account's limits, as bars that line up. */
export function Meters({ accounts }: { accounts: readonly Account[] }): ReactNode {
  const now = useNow();
  return (
    <div className="meters">
      {accounts.map((account, place) => (
        <fieldset key={account.id} aria-label={nameAccount(account, accounts)}>
          <AccountName account={account} all={accounts} />
          {place === 0 && (
            <div className="meters-head muted small" aria-hidden="true">
              <span>Used</span> <span>Resets</span>
            </div>
          )}
          {account.meters.map((meter) => (
            <PlanMeter key={meter.id} meter={meter} now={now} />
          ))}
        </fieldset>
      ))}
    </div>
  );
}

/** Plateau never learns whose an account is, so two of one client are told apart by where they were last used. */
function whereUsed({ id, client, project }: Account, all: readonly Account[]): string | undefined {
  const hasSibling = all.some((other) => other.client === client && other.id !== id);
  return hasSibling && project ? `last used in ${formatProject(project)}` : undefined;
}

export function accountLabel(account: Account, all: readonly Account[]): string {
  return [nameAccount(account, all), whereUsed(account, all)].filter(Boolean).join(', ');
}

function AccountName({ account, all }: { account: Account; all: readonly Account[] }): ReactNode {
  if (all.length === 1) return <p className="meters-account muted small">Limits</p>;
  return (
    <p className="meters-account small truncate">
      <strong>{nameAccount(account, all)}</strong> <span className="muted">{whereUsed(account, all)}</span>
    </p>
  );
}

function PlanMeter({ meter, now }: { meter: Meter; now: number }): ReactNode {
  const { utilization, resetsAt } = meter;
  const warning = warnOfPace(meter, now);
  const gone = timeGone(meter, now);
  const tone = warning === undefined ? 'good' : utilization >= 0.9 ? 'danger' : 'warning';
  const reset = resetsAt === null ? undefined : formatTimeLeft(resetsAt - now);
  return (
    <div className={`meter meter-${tone}`}>
      <span className="truncate">{meterTitle(meter)}</span>
      <div
        className="meter-bar"
        title={gone === undefined ? undefined : `The tick marks the time gone: ${formatPercent(gone)}`}
      >
        <Progress label={`${meterTitle(meter)} limit used`} value={utilization} tone={tone} />
        {gone !== undefined && <span className="meter-tick" style={{ left: `${100 * gone}%` }} />}
      </div>
      <strong className="meter-used numeric">{formatPercent(utilization)}</strong>
      {reset && (
        <span className="meter-reset muted small numeric" title={`Resets in ${reset}`}>
          {reset}
        </span>
      )}
      {warning && <p className="small">{warning}</p>}
    </div>
  );
}
