import { describe, expect, test } from 'vitest';
import { metersIn } from './meters.ts';
import { ResponsesReply } from './reply.ts';

function read(events: Record<string, unknown>[], headers = {}) {
  const reply = new ResponsesReply(headers);
  for (const event of events) reply.readEvent(event);
  return reply.content();
}

const completed = (response = {}) => ({ type: 'response.completed', response });
const done = (item: object) => ({ type: 'response.output_item.done', item });

describe('a reply', () => {
  test('counts cached and written tokens once, though its input includes them', () => {
    const usage = {
      input_tokens: 1000,
      input_tokens_details: { cached_tokens: 700, cache_write_tokens: 250 },
      output_tokens: 9,
    };
    expect(read([completed({ usage })]).usage).toEqual({
      input: 50,
      cacheRead: 700,
      cacheWrite5m: 250,
      cacheWrite1h: 0,
      output: 9,
    });
  });

  test('ends the turn unless it calls a tool', () => {
    const stopOf = (type: string) => read([done({ type }), completed()]).stopReason;
    expect(['message', 'web_search_call', 'custom_tool_call'].map(stopOf)).toEqual([
      'end_turn',
      'end_turn',
      'tool_use',
    ]);
  });

  test('costs double in fast mode: by the tier that a key was served in, and the one that a plan asked for', () => {
    const asked = { 'x-codex-routing-hint': 'model=gpt-6.3-astra;tier=priority' };
    expect(read([completed({ service_tier: 'priority' })]).priceFactor).toBe(2);
    expect(read([completed({ service_tier: 'default' })]).priceFactor).toBe(1);
    expect(read([completed({ service_tier: 'default' })], asked).priceFactor).toBe(2);
  });

  test('that failed is not whole, and says why', () => {
    const error = { code: 'insufficient_quota', message: 'No quota.' };
    const failed = read([{ type: 'response.failed', response: { error, usage: 'none' } }]);
    expect(failed).toMatchObject({ usage: null, isWhole: false, lacksCredit: true, errorMessage: 'No quota.' });
  });
});

describe('meters', () => {
  const meter = (name: string, percent: unknown, minutes: unknown) => ({
    [`x-codex-${name}-used-percent`]: String(percent),
    [`x-codex-${name}-window-minutes`]: String(minutes),
    [`x-codex-${name}-reset-at`]: '1800000000',
  });

  test.each([
    [300, 'fiveHour'],
    [299, 'fiveHour'],
    [10_080, 'weekly'],
    [43_200, 'monthly'],
  ])('are known by their length: a primary one of %i minutes is %s', (minutes, id) => {
    expect(metersIn(meter('primary', 12.5, minutes)).meters).toMatchObject([
      { id, utilization: 0.125, resetsAt: 1.8e12, family: null },
    ]);
  });

  test('with no length or no figure are left out', () => {
    expect(metersIn({ ...meter('primary', 0, 0), ...meter('secondary', 'NaN', 10_080) })).toBeUndefined();
  });

  test("include one model's own limit", () => {
    const headers = { ...meter('spark-secondary', 98, 10_080), 'x-codex-spark-limit-name': 'GPT-6-Luna' };
    expect(metersIn(headers).meters).toMatchObject([{ name: 'GPT-6-Luna weekly', family: 'gpt-6-luna' }]);
  });

  test('show that credits pay only once a limit is spent', () => {
    const paysExtra = (percent: number) =>
      metersIn({ ...meter('primary', percent, 300), 'x-codex-credits-has-credits': 'True' }).isExtraUsage;
    expect([paysExtra(99), paysExtra(100)]).toEqual([false, true]);
  });
});
