// Chooses what stays in view at a checkpoint, beside the goal and the last action.
import type { Entry, History } from '../history/history.ts';
import type { FoldRules } from './rules.ts';
import { type Use, usesIn } from './uses.ts';

/** In estimated tokens, but for `rounds`. */
export interface Budget {
  /** For pinned files, and for what the agent has had to fetch again. */
  pinned: number;
  /** For the failure that the agent is working on, and the newest reports. */
  inHand: number;
  /** For everything else, newest first. */
  recent: number;
  /** What has not been used for this many rounds stays only if it is pinned. */
  rounds: number;
}

/** The rounds from `archived` up to `rounds` are to be folded. Those after them are the last action. */
export interface Stretch {
  history: History;
  rules: FoldRules;
  archived: number;
  rounds: number;
}

export interface Wishes {
  budget: Budget;
  /** Paths that the user has pinned, and subjects that the agent has fetched again, each with the round in which it did. */
  pins: ReadonlySet<string>;
  refetched: ReadonlyMap<string, number>;
}

export interface Choice {
  /** The blocks that stay whole in their places. */
  kept: Set<Entry>;
  /** The first round that stays in part only for now, so that the next checkpoint will change it. */
  changesFrom: number;
  /** The files to show at the end, in place of their reads. */
  world: string[];
  /** Every subject that was considered, in the order of its claim. */
  wanted: string[];
  unfitPins: string[];
  /** What the agent used lately and will no longer see. */
  leftOut: Use[];
}

/** Each subject's wanted uses, newest first, back to the one that shows all of it. The subjects are newest first too. */
function usesBySubject({ history, rules, archived }: Stretch, isWanted: (use: Use) => boolean): Map<string, Use[]> {
  const bySubject = new Map<string, Use[]>();
  for (let index = history.rounds.length - 1; index >= archived; index--) {
    const round = history.rounds[index];
    for (const use of round ? usesIn(round, history, rules).toReversed() : []) {
      const later = bySubject.get(use.subject);
      if (!later && isWanted(use)) bySubject.set(use.subject, [use]);
      else if (later && !later.at(-1)?.isWhole && isWanted(use)) later.push(use);
    }
  }
  return bySubject;
}

/** `confirmed` has the size of each file whose whole text the disk has just confirmed. */
export function choose(stretch: Stretch, wishes: Wishes, confirmed: ReadonlyMap<string, number> = new Map()): Choice {
  const { budget, pins, refetched } = wishes;
  const isWanted = ({ subject, kind, round }: Use): boolean =>
    round >= Math.min(stretch.rounds - budget.rounds, refetched.get(subject) ?? Infinity) ||
    kind === 'brief' ||
    pins.has(subject);
  const subjects = usesBySubject(stretch, isWanted);
  const choice: Choice = {
    kept: new Set(),
    changesFrom: stretch.rounds,
    world: [],
    wanted: [],
    unfitPins: [],
    leftOut: [],
  };
  const room = { ...budget, goal: Infinity };

  /** A file's uses are taken newest first, so that a read never stays without the edits that followed it. */
  function take(subject: string, from: keyof typeof room, lasts: boolean): void {
    const uses = (subjects.get(subject) ?? []).filter(({ round }) => round < stretch.rounds);
    subjects.delete(subject);
    choice.wanted.push(subject);
    const inWorld = from === 'goal' ? undefined : confirmed.get(subject);
    const isInViewAnyway = uses.length > 0 && uses.every(({ tokens }) => tokens === 0) && uses.at(-1)?.isWhole;
    if (inWorld !== undefined && inWorld <= room[from] && !isInViewAnyway) {
      room[from] -= inWorld;
      return void choice.world.push(subject);
    }
    for (const [index, use] of uses.entries()) {
      if (use.tokens > room[from]) {
        choice.leftOut.push(...uses.slice(index));
        if (pins.has(subject)) choice.unfitPins.push(subject);
        return;
      }
      room[from] -= use.tokens;
      if (use.tokens === 0) continue;
      choice.kept.add(use.entry);
      if (!lasts) choice.changesFrom = Math.min(choice.changesFrom, use.round);
    }
  }
  const having = (test: (use: Use) => boolean): string[] =>
    [...subjects].flatMap(([subject, uses]) => (uses.some(test) ? subject : []));

  for (const subject of having(({ kind }) => kind === 'brief')) take(subject, 'goal', true);
  for (const subject of pins) if (!choice.wanted.includes(subject)) take(subject, 'pinned', true);
  for (const subject of having((use) => refetched.has(use.subject))) take(subject, 'pinned', false);
  for (const subject of having(({ kind }) => kind === 'failure').slice(0, 1)) take(subject, 'inHand', false);
  for (const subject of having(({ kind }) => kind === 'report')) take(subject, 'inHand', false);
  for (const subject of having(() => true)) take(subject, 'recent', false);
  return choice;
}
