// The few words of a session's row in the popover.
import type { Session } from '../../shared/api/sessions.ts';
import { ofLimit } from '../../shared/plan.ts';
import { type Bill, billOf } from '../../shared/report/bill.ts';
import { inLimit } from '../../shared/report/columns.ts';

/** The rows share these words, so that the list can be taken in at a glance however long it is. */
const TASK_WORDS = { inAll: 24, least: 4 };
const TASK_CHARACTERS = 60;

/** A task's opening words, in a list of so many rows. */
export function shortTask(task: string, rows: number): string {
  const words = Math.max(TASK_WORDS.least, Math.floor(TASK_WORDS.inAll / rows));
  const whole = task.trim().replace(/\s+/g, ' ');
  const start = whole.split(' ', words).join(' ').slice(0, TASK_CHARACTERS).toWellFormed();
  return start === whole ? whole : `${start.replace(/[.,;:]+$/, '')}…`;
}

export interface SavingColumn {
  title: string;
  billOf: (session: Session) => Bill;
}

/**
 * One meaning for every percentage in the column: a share of a limit that all the plans have, or where one of them has
 * not learnt its size yet, a share of each session's own use.
 */
export function savingColumn(sessions: readonly Session[]): SavingColumn {
  const onPlan = sessions.map((session) => billOf(session)).filter(({ currency }) => currency === 'plan');
  const limit = onPlan[0]?.limits.find(({ name }) => onPlan.every((bill) => inLimit(bill, name).limits.length > 0));
  const unit = limit ? ofLimit(limit) : 'of plan use';
  const title = onPlan.length === 0 ? 'Saved' : `Saved, ${onPlan.length < sessions.length ? '$ or % ' : ''}${unit}`;
  return { title, billOf: (session) => inLimit(billOf(session), limit?.name) };
}
