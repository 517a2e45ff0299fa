// What the caps make of a turn, and of a subagent's launch.
import {
  CAP_NAMES,
  type CapName,
  type CapOutcome,
  type Caps,
  type Demand,
  NO_CAP,
  type When,
} from '../../../shared/caps.ts';
import { asEffort, isAbove } from '../predictor/effort-steps.ts';
import { FAMILIES, familyOf } from '../predictor/models.ts';
import { ALL_CAPPED, type Pressure, SUBAGENTS_CAPPED } from './pressure.ts';

export interface Cap {
  value: string;
  when: When;
}
export type CapsInForce = Partial<Record<CapName, Cap>>;

/** `scopes` are innermost first, and end with the user's. A `when` also governs the caps that its scope inherits. */
export function resolveCaps(scopes: readonly Caps[]): CapsInForce {
  const inForce: CapsInForce = {};
  for (const name of CAP_NAMES) {
    const depth = scopes.findIndex((scope) => scope[name] !== null);
    const value = scopes[depth]?.[name];
    const when = scopes.slice(0, depth + 1).find((scope) => scope.when)?.when ?? 'always';
    if (value && value !== NO_CAP) inForce[name] = { value, when };
  }
  return inForce;
}

export function valuesOf(caps: CapsInForce): Partial<Caps> {
  return Object.fromEntries(Object.entries(caps).map(([name, { value }]) => [name, value]));
}

export interface Circumstances {
  caps: CapsInForce;
  /** The greatest among the limits that count the model asked for. */
  pressure: Pressure;
  isLifted: boolean;
  /** The lot that the trial drew for this prompt. Null while the trial is off. */
  lot: 'capped' | 'withheld' | null;
}

export interface Ruling {
  /** Null where no more was asked for than the caps allow. */
  outcome: CapOutcome | null;
  /** It was the trial's lot that decided. */
  isInTrial: boolean;
}

const WITHIN_CAPS: Ruling = { outcome: null, isInTrial: false };

/** For a cap that is below what was asked for. One that holds because a limit is running out is never withheld. */
function rule(cap: Cap, needed: Pressure, { pressure, isLifted, lot }: Circumstances): Ruling {
  if (isLifted) return { outcome: 'lifted', isInTrial: false };
  if (cap.when === 'tight') return { outcome: pressure >= needed ? 'lowered' : 'not-tight', isInTrial: false };
  return { outcome: lot === 'withheld' ? 'withheld' : 'lowered', isInTrial: lot !== null };
}

/** A subagent whose model is free to change: neither its launch nor its definition names one. */
export interface FreeLaunch {
  cap: 'exploreModel' | 'subagentModel';
  /** What it would run on. */
  model: string;
}

export function decideLaunch(launch: FreeLaunch, circumstances: Circumstances): Ruling & { family?: string } {
  const cap = circumstances.caps[launch.cap];
  if (!cap || !isLarger(launch.model, cap.value)) return WITHIN_CAPS;
  const ruling = rule(cap, SUBAGENTS_CAPPED, circumstances);
  return ruling.outcome === 'lowered' ? { ...ruling, family: cap.value } : ruling;
}

/** False where either is of no known family, as a gateway's own model is. */
export function isLarger(model: string, other: string): boolean {
  const [own, others] = [familyOf(model), familyOf(other)];
  return own !== undefined && others !== undefined && FAMILIES.indexOf(own) > FAMILIES.indexOf(others);
}

export interface Turn extends Demand {
  isSubagent: boolean;
  /** The trial's lot let a cap choose its model. */
  isMovedByLot: boolean;
  /** Nothing of it is cached yet, or its model takes a new effort with the cache intact. */
  mayChangeEffort: boolean;
  /** The effort to which a cap lowered this conversation's last turn. */
  loweredTo: string | null;
}

export function decideEffort(turn: Turn, circumstances: Circumstances): Ruling & { effort?: string } {
  const { caps, lot } = circumstances;
  if (!turn.mayChangeEffort && turn.loweredTo && isHigher(turn.effort, turn.loweredTo)) {
    // Going back up would cost the cache just as going down would.
    return { outcome: 'lowered', isInTrial: false, effort: turn.loweredTo };
  }
  if (turn.isMovedByLot && turn.effort && caps.trialEffort && lot === 'capped')
    return { outcome: 'lowered', isInTrial: true, effort: caps.trialEffort.value };
  const cap = turn.isSubagent ? caps.subagentEffort : caps.effort;
  if (!cap || !isHigher(turn.effort, cap.value)) return WITHIN_CAPS;
  if (!turn.mayChangeEffort) return { outcome: 'keeps-cache', isInTrial: false };
  const ruling = rule(cap, turn.isSubagent ? SUBAGENTS_CAPPED : ALL_CAPPED, circumstances);
  return ruling.outcome === 'lowered' ? { ...ruling, effort: cap.value } : ruling;
}

/** False for an effort that is no known level, such as a budget in tokens. */
export function isHigher(effort: string | null, other: string): boolean {
  const [own, others] = [asEffort(effort), asEffort(other)];
  return own !== undefined && others !== undefined && isAbove(own, others);
}
