export { SkipList } from './skip-list.js';
export { SortedSet } from './sorted-set.js';
export { Leaderboard } from './leaderboard.js';
