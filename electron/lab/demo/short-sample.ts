// The short sample: one bug, in a session too small for a checkpoint to pay.
import { answer, bash, edit, read } from '../mock/steps.ts';
import { failed, type Outcome } from '../mock/workspace.ts';
import type { Sample } from './sample.ts';

const PROJECT = '/Users/demo/code/weather-station';
const DAILY = `${PROJECT}/station/daily.py`;
const TEST = `${PROJECT}/tests/test_daily.py`;
const BY_UTC_DAY = 'reading.taken_at.date()';

const DAILY_SOURCE = `from collections import defaultdict
from zoneinfo import ZoneInfo

STATION_ZONE = ZoneInfo("Pacific/Auckland")


def rainfall_by_day(readings):
    totals = defaultdict(float)
    for reading in readings:
        totals[${BY_UTC_DAY}] += reading.rain_mm
    return dict(totals)
`;

const TEST_SOURCE = `from station.daily import rainfall_by_day


def test_a_day_runs_from_local_midnight(reading):
    readings = [reading("2026-06-01T20:00Z", 4.0), reading("2026-06-02T03:00Z", 1.5)]
    assert list(rainfall_by_day(readings).values()) == [5.5]
`;

function shell(files: Map<string, string>, command: string): Outcome {
  if (command.startsWith('tail')) {
    const retries = Array.from({ length: 120 }, () => 'WARN  gauge did not answer, trying again');
    return { content: ['INFO  station started', ...retries, 'INFO  gauge online'].join('\n'), is_error: false };
  }
  if (!files.get(DAILY)?.includes(BY_UTC_DAY)) return { content: '1 passed in 0.04s', is_error: false };
  return failed('Exit code 1\nFAILED tests/test_daily.py - assert [4.0, 1.5] == [5.5]\n1 failed in 0.06s');
}

export function shortSample(prompt: string): Sample {
  const files = new Map([
    [DAILY, DAILY_SOURCE],
    [TEST, TEST_SOURCE],
  ]);
  return {
    files,
    client: {
      model: 'claude-sonnet-4-6',
      project: PROJECT,
      tools: { Bash: ({ command }) => shell(files, String(command)) },
    },
    turns: [
      {
        prompt,
        steps: [
          bash('tail -n 200 logs/station.log'),
          bash('python3 -m pytest -q'),
          read(TEST),
          read(DAILY),
          edit(DAILY, BY_UTC_DAY, 'reading.taken_at.astimezone(STATION_ZONE).date()'),
          bash('python3 -m pytest -q'),
          answer("Readings were grouped by their UTC date. They now use the station's own zone, and the test passes."),
        ],
      },
    ],
  };
}
