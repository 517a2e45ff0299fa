// What a rule is given, and what rules share.
import { formatCount, formatModel } from '../../../../shared/format.ts';
import type { UsedConversation } from '../../../core/use/use.ts';
import type { Entry } from '../../../edits/format.ts';
import type { Finding, Work } from '../../interfaces/adviser.ts';
import type { History, Stretch } from './history.ts';
import type { Move } from './outcome.ts';
import type { Route } from './routing.ts';
import type { Setup, Setups } from './setup.ts';

export interface Facts extends Work {
  /** Null where changes go into the user's own settings. */
  project: string | null;
  history: History;
  setups: Setups;
  /** The scope's own, and those of the projects in it. */
  everySetup: readonly [Setup, ...Setup[]];
  /** The setups once the entries are written. */
  after(this: void, entries: readonly Entry[]): Setups;
  /** What the entries would move. Nothing, if they would also make anything dearer. */
  movesOf(this: void, entries: readonly Entry[]): Move[];
}

export type Rule = (facts: Facts) => Omit<Finding, 'id'> | undefined;

export const setting = (path: string[], value: unknown): Entry => ({ kind: 'value', path, value });
export const variable = (name: string, value: string): Entry => setting(['env', name], value);

/** As conversations that hold only those calls. */
export function workIn(stretches: readonly Stretch[]): UsedConversation[] {
  return stretches.map(({ conversation, calls }) => ({ ...conversation, calls }));
}

/** A sentence for each pair of routes, the one with most calls first. */
export function describeMoves(moves: readonly Move[]): string[] {
  const pairs = Map.groupBy(moves, ({ stretch, to }) => describeMove(stretch.route, to));
  return [...pairs]
    .map(([words, own]) => ({ words, calls: own.flatMap(({ stretch }) => stretch.calls).length }))
    .sort((a, b) => b.calls - a.calls)
    .map(({ words, calls }) => `${formatCount(calls, 'call')} would have gone ${words}.`);
}

function describeMove(from: Route, to: Route): string {
  if (from.model === to.model) return `from ${from.effort} to ${to.effort} effort on ${formatModel(to.model)}`;
  const name = ({ model, effort }: Route): string =>
    formatModel(model) + (effort && from.effort !== to.effort ? ` at ${effort} effort` : '');
  return `from ${name(from)} to ${name(to)}`;
}
