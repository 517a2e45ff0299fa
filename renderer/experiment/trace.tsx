import { type ReactNode, useEffect, useRef } from 'react';
import { describeOutcome, formatRunUsd } from '../../shared/experiment-wording.ts';
import type { Run, Step } from '../../shared/experiment.ts';
import { formatCount, formatTokens } from '../../shared/format.ts';
import { Badge } from '../kit/feedback.tsx';

const FAILED_CHECKS_SHOWN = 5;

/** One run's steps, scrolled to `call`. */
export function Trace({ run, call }: { run: Run; call: number }): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  const current = Math.min(call, run.steps.length) - 1;
  // `constant` makes a checkpoint on every call, and a mark on each would say nothing.
  const marksCheckpoints = !run.arm.startsWith('constant');
  const { failed } = run.checks;

  useEffect(() => {
    const step = list.current?.querySelectorAll('li')[current];
    // Not scrollIntoView, which would move the page too.
    if (step) list.current?.scrollTo({ top: step.offsetTop + step.offsetHeight - list.current.clientHeight });
  }, [current]);

  return (
    <div className="stack tight">
      <div className="row">
        <h3 className="grow">{run.arm}</h3>
        <Badge tone={run.passed ? 'good' : 'danger'}>{describeOutcome(run)}</Badge>
      </div>
      <p className="muted small">
        {formatCount(run.calls, 'call')}, {formatCount(run.toolCalls, 'tool call')}, {formatTokens(run.inputTokens)} raw
        input, {formatRunUsd(run.costUsd)}
      </p>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a keyboard must be able to scroll it */}
      <section ref={list} className="trace" tabIndex={0} aria-label={`The calls of ${run.arm}`}>
        <ol>
          {run.steps.map((step, index) => (
            <li key={index} aria-current={index === current ? 'step' : undefined}>
              <span className="muted numeric">{index + 1}</span>
              <StepText step={step} marksCheckpoints={marksCheckpoints} />
              <span className="numeric">{formatTokens(step.contextTokens)}</span>
            </li>
          ))}
        </ol>
      </section>
      {failed.length > 0 && (
        <p className="muted small">
          Failed: {failed.slice(0, FAILED_CHECKS_SHOWN).join('; ')}
          {failed.length > FAILED_CHECKS_SHOWN && `, and ${failed.length - FAILED_CHECKS_SHOWN} more`}.
        </p>
      )}
      {run.notes.map((note) => (
        <p key={note} className="muted small">
          {note}
        </p>
      ))}
    </div>
  );
}

function StepText({ step, marksCheckpoints }: { step: Step; marksCheckpoints: boolean }): ReactNode {
  const { said, actions, refetch, checkpoint } = step;
  return (
    <div>
      {said && (
        <p className="muted truncate" title={said}>
          {said}
        </p>
      )}
      {actions.map((action, index) => (
        <p key={index} className="trace-action truncate" title={action}>
          {action}
        </p>
      ))}
      {actions.length === 0 && <p className="muted">No tool call</p>}
      {refetch && <Badge tone="warning">Refetch</Badge>}{' '}
      {checkpoint && marksCheckpoints && <Badge tone="info">Checkpoint</Badge>}
    </div>
  );
}
