// The post's two bars and its turn-by-turn trace, for one pair of runs.
import { Pause, Play } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Run } from '../../shared/experiment.ts';
import { formatTokens } from '../../shared/format.ts';
import { TwoBars } from '../kit/bars.tsx';
import { Button, Select } from '../kit/controls.tsx';
import { Card } from '../kit/layout.tsx';
import type { Pair } from './pairs.ts';
import { Trace } from './trace.tsx';

const PLAY_MS = 8000;
const SLOWEST_STEP_MS = 500;

interface ReplayProps {
  pair: Pair;
  pairs: readonly Pair[];
  onChoose: (key: string) => void;
}

export function Replay({ pair, pairs, onChoose }: ReplayProps): ReactNode {
  const options = pairs.map(({ key, label }) => ({ value: key, label }));
  return (
    <Card
      title="Call by call"
      note="The size of the context that each call carried."
      actions={<Select label="Pair of runs" value={pair.key} options={options} onChange={onChoose} />}
    >
      <Player key={pair.key} pair={pair} />
    </Card>
  );
}

/** A run that has ended stays at its last size. */
function contextAt({ steps }: Run, call: number): number {
  return steps[Math.min(call, steps.length) - 1]?.contextTokens ?? 0;
}

function Player({ pair: { baseline, projected } }: { pair: Pair }): ReactNode {
  const last = Math.max(1, baseline.steps.length, projected.steps.length);
  const [call, setCall] = useState(last);
  const [wantsToPlay, setWantsToPlay] = useState(false);
  const isPlaying = wantsToPlay && call < last;

  useEffect(() => {
    if (!isPlaying) return undefined;
    const timer = setTimeout(() => setCall(call + 1), Math.min(SLOWEST_STEP_MS, PLAY_MS / last));
    return () => clearTimeout(timer);
  }, [isPlaying, call, last]);

  function toggle(): void {
    if (call === last) setCall(1);
    setWantsToPlay(!isPlaying);
  }

  function seek(to: number): void {
    setWantsToPlay(false);
    setCall(to);
  }

  const peak = Math.max(...[...baseline.steps, ...projected.steps].map(({ contextTokens }) => contextTokens));
  return (
    <>
      <TwoBars
        baseline={contextAt(baseline, call)}
        projected={contextAt(projected, call)}
        max={peak}
        format={formatTokens}
        baselineLabel={baseline.arm}
        projectedLabel={projected.arm}
      />
      <div className="row">
        <Button icon={isPlaying ? Pause : Play} onClick={toggle}>
          {isPlaying ? 'Pause' : 'Play'}
        </Button>
        <input
          className="grow"
          type="range"
          aria-label="Call"
          min={1}
          max={last}
          value={call}
          onChange={(event) => seek(event.target.valueAsNumber)}
        />
        <span className="replay-place muted numeric">
          Call {call} of {last}
        </span>
      </div>
      <div className="columns">
        <Trace run={baseline} call={call} />
        <Trace run={projected} call={call} />
      </div>
    </>
  );
}
