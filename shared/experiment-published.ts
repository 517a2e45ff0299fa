// The figures of the post that the experiment repeats. They are its author's, not ours.
import type { Published } from './experiment.ts';

export const PUBLISHED_CREDIT =
  'The post is "Agents Aren\'t Chatbots (Part 2)", by the maker of Synaxi: Haiku, one run each, raw tokens, and its own ' +
  'tasks on the same subjects. All of its runs passed. Its last six T4 rows here are rebuilt from its published run data, ' +
  'which gives 0.89× overall where its text says 0.91×.';

const ROWS: Record<
  string,
  [baselineTokens: number, projectedTokens: number, baselineTools: number, projectedTools: number]
> = {
  t2_callback_to_async: [10_021, 15_429, 7, 7],
  t2_failing_test_suite: [9346, 19_872, 6, 8],
  t2_lru_cache: [5114, 7137, 3, 3],
  t3_async_pipeline_bug: [12_848, 19_802, 7, 9],
  t3_async_rate_limiter: [7213, 7849, 4, 3],
  t3_concurrency_race: [4143, 5827, 3, 3],
  t3_concurrent_bounded_buffer: [8467, 13_338, 4, 5],
  t3_diff_engine: [64_757, 27_677, 19, 13],
  t3_dijkstra_negative_weights: [14_854, 23_591, 7, 8],
  t3_god_class: [7034, 9904, 4, 4],
  t3_lfu_cache: [21_687, 18_424, 7, 6],
  t3_mini_interpreter: [13_082, 28_641, 6, 11],
  t3_persistent_queue: [11_966, 12_745, 6, 5],
  t3_split_monolith: [22_201, 32_413, 14, 14],
  t3_trie_autocomplete: [14_996, 22_318, 6, 8],
  t4_btree: [73_551, 39_051, 30, 16],
  t4_consistent_hashing: [15_316, 22_925, 8, 8],
  t4_graph_algorithms: [12_807, 20_615, 6, 8],
  t4_job_scheduler: [12_658, 24_895, 10, 7],
  t4_lsm_storage: [44_554, 24_278, 17, 11],
  t4_pratt_parser: [37_150, 35_595, 30, 9],
  t4_regex_engine: [120_718, 56_545, 22, 14],
  t4_skiplist: [20_374, 15_453, 8, 7],
};

export const PUBLISHED: ReadonlyMap<string, Published> = new Map(
  Object.entries(ROWS).map(([task, [baselineTokens, projectedTokens, baselineTools, projectedTools]]) => [
    task,
    {
      baseline: { inputTokens: baselineTokens, toolCalls: baselineTools },
      projected: { inputTokens: projectedTokens, toolCalls: projectedTools },
    },
  ]),
);

export function publishedRatio({ baseline, projected }: Published): number {
  return projected.inputTokens / baseline.inputTokens;
}
