// The names of the menu-bar icon's images, which `npm run icons` draws.
export type TrayState = 'idle' | 'working' | 'paused' | 'trouble';

/** The gauge is 16 points wide, so each step is a whole number of pixels. */
export const GAUGE_STEPS = 8;

/** The gauge is empty only while nothing is used, and full only once all is. */
export function gaugeStep(utilization: number): number {
  if (utilization <= 0) return 0;
  if (utilization >= 1) return GAUGE_STEPS;
  return Math.min(GAUGE_STEPS - 1, Math.max(1, Math.round(utilization * GAUGE_STEPS)));
}

/** The ending makes macOS tint the image to suit the menu bar. A pause or trouble takes the gauge's place. */
export function imageName(state: TrayState, step?: number): string {
  const hasGauge = step !== undefined && (state === 'idle' || state === 'working');
  return `${state}${hasGauge ? `-${step}-` : ''}Template`;
}
