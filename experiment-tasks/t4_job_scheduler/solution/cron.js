const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
/** Leap days can be eight years apart. */
const SEARCH_DAYS = 366 * 9;

const FIELDS = [
  { low: 0, high: 59, names: [] },
  { low: 0, high: 23, names: [] },
  { low: 1, high: 31, names: [] },
  { low: 1, high: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { low: 0, high: 7, names: 'sun mon tue wed thu fri sat'.split(' ') },
];

function parseValue(text, { low, high, names }) {
  const value = /^\d+$/.test(text) ? Number(text) : names.indexOf(text.toLowerCase()) + low;
  if (value < low || value > high) throw new SyntaxError(`Bad value: ${text}`);
  return value;
}

function parsePart(part, field) {
  const match = /^(?:(?:\*|(?<from>\w+)-(?<to>\w+))(?:\/(?<step>\d+))?|(?<single>\w+))$/.exec(part);
  if (!match) throw new SyntaxError(`Bad field: ${part}`);
  const { from, to, step = '1', single } = match.groups;
  if (single) return [parseValue(single, field)];
  const [first, last] = from ? [parseValue(from, field), parseValue(to, field)] : [field.low, field.high];
  if (first > last || Number(step) === 0) throw new SyntaxError(`Bad range: ${part}`);
  const values = [];
  for (let value = first; value <= last; value += Number(step)) values.push(value);
  return values;
}

function parse(expression) {
  const texts = expression.trim().split(/\s+/);
  if (texts.length !== FIELDS.length) throw new SyntaxError('Expected five fields');
  const [minutes, hours, days, months, weekdays] = texts.map((text, index) =>
    text.split(',').flatMap((part) => parsePart(part, FIELDS[index])),
  );
  const eitherDay = texts[2] !== '*' && texts[4] !== '*';
  return {
    times: hours.flatMap((hour) => minutes.map((minute) => (hour * 60 + minute) * MINUTE)).sort((a, b) => a - b),
    matchesDay: (date) => {
      const byMonthDay = days.includes(date.getUTCDate());
      const byWeekday = weekdays.some((weekday) => weekday % 7 === date.getUTCDay());
      return months.includes(date.getUTCMonth() + 1) && (eitherDay ? byMonthDay || byWeekday : byMonthDay && byWeekday);
    },
  };
}

export function nextRun(expression, afterMs) {
  const { times, matchesDay } = parse(expression);
  for (let ahead = 0; ahead < SEARCH_DAYS; ahead++) {
    const midnight = (Math.floor(afterMs / DAY) + ahead) * DAY;
    if (!matchesDay(new Date(midnight))) continue;
    const time = times.find((offset) => midnight + offset > afterMs);
    if (time !== undefined) return midnight + time;
  }
  throw new RangeError(`${expression} never matches`);
}
