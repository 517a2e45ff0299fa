// What the real engine does to a prompt's cost, measured by replaying transcripts with it and without.
import { LISTED } from '../../models/catalog.ts';
import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { findTranscripts } from '../../analysis/transcripts/find.ts';
import { finishedPrompts } from '../../analysis/transcripts/prompts.ts';
import type { Recording } from '../../clients/interfaces/transcripts.ts';
import { readTranscript } from '../../analysis/transcripts/read.ts';
import { dollarsFor } from '../../core/cost/prices.ts';
import type { PlayedCall } from '../../analysis/replay/play.ts';
import { replayRecording } from '../../analysis/replay/replay.ts';
import { UserError } from '../../base/user-error.ts';
import { DEFAULT_POLICY } from '../../store/default-policy.ts';
import { bandOf, CALL_BANDS, CONTEXT_BANDS, type CostRatios } from '../../core/predictor/cost.ts';
import { DEFAULT_MODEL } from '../../core/predictor/models.ts';
import { sum } from '../../core/predictor/statistics.ts';

interface PromptCost {
  row: number;
  column: number;
  directUsd: number;
  autoUsd: number;
}

/** Added to both sides of each ratio, so that a cell with few prompts claims little. */
const PRIOR_USD = 5;

export async function measureCostRatios(folder: string): Promise<CostRatios> {
  const costs: PromptCost[] = [];
  for (const { path } of (await findTranscripts([folder])).files) {
    const { recordings } = await readTranscript(path);
    costs.push(...recordings.filter(({ conversationId }) => conversationId === MAIN_CONVERSATION).flatMap(promptCosts));
  }
  if (costs.length === 0) throw new UserError(`${folder} holds no Claude Code transcript with a prompt in it.`);
  return CONTEXT_BANDS.map((_context, row) =>
    CALL_BANDS.map((_calls, column) => {
      const cell = costs.filter((cost) => cost.row === row && cost.column === column);
      return (
        (PRIOR_USD + sum(cell.map(({ autoUsd }) => autoUsd))) /
        (PRIOR_USD + sum(cell.map(({ directUsd }) => directUsd)))
      );
    }),
  );
}

function promptCosts(recording: Recording): PromptCost[] {
  const options = { model: DEFAULT_MODEL, safeguarded: true };
  const direct = replayRecording(recording, { ...DEFAULT_POLICY, strategy: 'off' }, options);
  const auto = replayRecording(recording, DEFAULT_POLICY, options);
  return finishedPrompts(recording.calls).map(({ start, calls }) => {
    const dollars = (played: PlayedCall[]): number =>
      sum(played.slice(start, start + calls).map(({ model, usage }) => dollarsFor(model, usage, LISTED) ?? 0));
    return {
      row: bandOf(CONTEXT_BANDS, direct[start]?.contextTokens ?? 0),
      column: bandOf(CALL_BANDS, calls),
      directUsd: dollars(direct),
      autoUsd: dollars(auto),
    };
  });
}
