import { byScore } from './scores.js';
import { SkipList } from './skip-list.js';

const byStanding = ([playerA, pointsA], [playerB, pointsB]) => byScore([playerA, -pointsA], [playerB, -pointsB]);

export class Leaderboard {
  #windowMs;
  #now;
  #events = [];
  #players = new Map();
  #standings = new SkipList({ compare: byStanding });

  constructor({ windowMs, now }) {
    this.#windowMs = windowMs;
    this.#now = now;
  }

  #adjust(player, points, events) {
    const before = this.#players.get(player) ?? { points: 0, events: 0 };
    const after = { points: before.points + points, events: before.events + events };
    this.#standings.delete([player, before.points]);
    this.#players.delete(player);
    if (after.events === 0) return;
    this.#standings.insert([player, after.points]);
    this.#players.set(player, after);
  }

  /** The standings, without the points that have run out. */
  #current() {
    while (this.#events.length > 0 && this.#events[0].until <= this.#now()) {
      const { player, points } = this.#events.shift();
      this.#adjust(player, -points, -1);
    }
    return this.#standings;
  }

  #rows(start, end) {
    return this.#standings.slice(Math.max(0, start), end).map(([player, points]) => ({
      player,
      points,
      place: this.#standings.countWhile(([, other]) => other > points) + 1,
    }));
  }

  record(player, points) {
    if (!Number.isInteger(points)) throw new RangeError('Points must be an integer');
    this.#events.push({ player, points, until: this.#now() + this.#windowMs });
    this.#adjust(player, points, 1);
  }

  get size() {
    return this.#current().size;
  }

  row(player) {
    return this.around(player, 0)[0];
  }

  top(count) {
    const last = this.#current().slice(0, count).at(-1);
    if (!last) return [];
    const end = this.#standings.countWhile(([, points]) => points >= last[1]);
    return this.#rows(0, end);
  }

  around(player, reach) {
    const standings = this.#current();
    if (!this.#players.has(player)) return [];
    const index = standings.indexOf([player, this.#players.get(player).points]);
    return this.#rows(index - reach, index + reach + 1);
  }

  page(limit, cursor) {
    const standings = this.#current();
    const after = cursor === undefined ? undefined : JSON.parse(cursor);
    const start = after ? standings.countWhile((entry) => byStanding(entry, after) <= 0) : 0;
    const end = start + limit;
    return {
      rows: this.#rows(start, end),
      cursor: end < standings.size ? JSON.stringify(standings.at(end - 1)) : undefined,
    };
  }

  percentile(share) {
    const standings = this.#current();
    return standings.at(-Math.ceil(share * standings.size))?.[1];
  }
}
