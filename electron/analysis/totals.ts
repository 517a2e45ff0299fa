// Adds conversations up into sessions and projects, and keeps nothing else of them.
import { hash } from 'node:crypto';
import type { Analysis, AnalyzedStrategy, Figures } from '../../shared/api/analysis.ts';
import { type PastPrompt, REMEMBERED_PROMPTS } from '../accounting/forecasts/learning.ts';
import { addFigures, NO_FIGURES } from './figures.ts';
import type { Arm, MeasuredCall, MeasuredConversation, Replayed } from './measure.ts';

type Session = Analysis['sessions'][number];

export class RunningTotals {
  readonly #strategies: readonly AnalyzedStrategy[];
  readonly #sessions = new Map<string, Session>();
  readonly #unpricedModels = new Set<string>();
  /** The calls counted so far. It outlives every file, so it holds a 48-bit hash of each id and not the id. */
  readonly #counted = new Set<number>();
  #prompts: PastPrompt[] = [];

  constructor(strategies: readonly AnalyzedStrategy[]) {
    this.#strategies = strategies;
  }

  /** A call counts in the first file that holds it. A fork's file repeats those that it inherited. */
  add({ sessionId: id, project, isMain, calls }: MeasuredConversation): void {
    const own = calls.filter((call) => this.#claim(call.id));
    const [first] = own;
    if (!first) return;
    const known = this.#sessions.get(id);
    const figures = figuresOf(own, this.#strategies);
    this.#sessions.set(id, {
      id,
      // A subagent may work in a folder of its own.
      project: isMain ? (project ?? known?.project ?? null) : (known?.project ?? project),
      firstPrompt: known?.firstPrompt ?? ((isMain && own.find(({ prompt }) => prompt)?.prompt) || null),
      startedAt: Math.min(known?.startedAt ?? Infinity, first.at),
      ...addFigures(known ?? NO_FIGURES, isMain ? figures : asSubagent(figures)),
    });
    for (const { unpricedModels, lesson } of own) {
      for (const model of unpricedModels) this.#unpricedModels.add(model);
      if (lesson) this.#prompts.push(lesson);
    }
    if (this.#prompts.length > 1.25 * REMEMBERED_PROMPTS) this.#prompts = this.newestPrompts();
  }

  totals(): Pick<Analysis, 'total' | 'projects' | 'sessions' | 'unpricedModels'> {
    const dearestFirst = (a: Figures, b: Figures): number => b.amounts.cost - a.amounts.cost;
    const sessions = [...this.#sessions.values()].sort(dearestFirst);
    const projects = [...Map.groupBy(sessions, ({ project }) => project)]
      .map(([project, rows]) => ({ project, sessions: rows.length, ...sum(rows) }))
      .sort(dearestFirst);
    return { total: sum(sessions), projects, sessions, unpricedModels: [...this.#unpricedModels].sort() };
  }

  /** As many as the predictor remembers. */
  newestPrompts(): PastPrompt[] {
    return this.#prompts.toSorted((a, b) => a.at - b.at).slice(-REMEMBERED_PROMPTS);
  }

  #claim(id: string): boolean {
    const known = this.#counted.size;
    return this.#counted.add(hash('sha1', id, 'buffer').readUIntLE(0, 6)).size > known;
  }
}

/**
 * A replay's dollars are estimates, and the recorded ones are not. So a strategy is credited with a share of what was
 * really paid: the share by which its replay is cheaper than a direct one.
 */
function figuresOf(calls: readonly MeasuredCall[], strategies: readonly AnalyzedStrategy[]): Figures {
  const recorded = sum(calls.map((call) => call.recorded));
  const savedUnder = (arm: Arm, unit: keyof Replayed): number => {
    const total = (each: Arm): number => calls.reduce((cost, { replayed }) => cost + (replayed[each]?.[unit] ?? 0), 0);
    const paid = unit === 'usd' ? recorded.costUsd : recorded.amounts.cost;
    return total(arm) > 0 ? (1 - total(arm) / total('off')) * paid : 0;
  };
  const savings = (unit: keyof Replayed): Figures['savedUsd'] =>
    Object.fromEntries(strategies.map((strategy) => [strategy, savedUnder(strategy, unit)]));
  const amounts = { ...recorded.amounts, saved: savings('amount'), savedViaMod: savedUnder('mod', 'amount') };
  return { ...recorded, savedUsd: savings('usd'), amounts };
}

function asSubagent(figures: Figures): Figures {
  return { ...figures, subagentUsd: figures.costUsd, amounts: { ...figures.amounts, subagents: figures.amounts.cost } };
}

function sum(rows: readonly Figures[]): Figures {
  return rows.reduce(addFigures, NO_FIGURES);
}
