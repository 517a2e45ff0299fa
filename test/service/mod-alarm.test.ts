import { expect, onTestFinished, test, vi } from 'vitest';
import { setAlarm } from '../../electron/clients/claude/mod/plugin/hooks/alarm.ts';

test("the mod's alarm goes off soon after a sleep through which timers stood still", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const after = (ms, work: () => void) => {
    const timer = setTimeout(work, ms);
    return { cancel: () => clearTimeout(timer) };
  };
  const work = vi.fn();
  setAlarm({ clock: { after } }, Date.now() + 3_600_000, work);

  vi.advanceTimersByTime(60_000);
  expect(work).not.toHaveBeenCalled();
  vi.setSystemTime(Date.now() + 8 * 3_600_000);
  vi.advanceTimersByTime(2000);
  expect(work).toHaveBeenCalledOnce();
});
