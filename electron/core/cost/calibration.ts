// Corrects size estimates by the usage that the API reports.

/** Real tokens for each estimated one. */
export interface Calibration {
  reported: number;
  estimated: number;
}

/** The starting guess weighs as much as this many observed tokens. */
const PRIOR_TOKENS = 3000;

export function scaleOf({ reported, estimated }: Calibration, initial: number): number {
  return (reported + initial * PRIOR_TOKENS) / (estimated + PRIOR_TOKENS);
}

/** A step that is far from its estimate held something that has no estimate, such as a loaded tool, and teaches nothing. */
export function calibrated(calibration: Calibration, reported: number, estimated: number): Calibration {
  if (estimated <= 0 || reported < estimated / 4 || reported > estimated * 4) return calibration;
  return { reported: calibration.reported + reported, estimated: calibration.estimated + estimated };
}
