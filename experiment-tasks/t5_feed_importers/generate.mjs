const GROUPS = {
  Wholesale: 'agate basalt beryl chalk coral flint garnet gneiss granite gypsum jade jasper',
  Retail: 'lava marble mica obsidian onyx opal pumice pyrite quartz ruby shale',
  Marketplaces: 'slate spinel talc topaz tuff zircon amber galena halite',
};

let state = 7411;

function draw(choices) {
  state = (state * 16807) % 2147483647;
  return choices[state % choices.length];
}

const two = (number) => String(number).padStart(2, '0');

// A form has its description, a way to write an order's field in it, and the code that reads it back.
const IDS = [
  { text: 'The order id, as it is.', write: ({ id }) => id, read: 'id' },
  { text: 'The order id, behind `PO-`, which is not part of it.', write: ({ id }) => `PO-${id}`, read: 'id.slice(3)' },
  {
    text: 'The order id, padded on the left with zeros, which are not part of it.',
    write: ({ id }) => id.padStart(9, '0'),
    read: "id.replace(/^0+/, '')",
  },
  {
    text: 'The order id in lower case. We keep ids in capitals.',
    write: ({ id }) => id.toLowerCase(),
    read: 'id.toUpperCase()',
  },
];
const DAYS = [
  {
    text: 'The date: day, month and year, with dots and no padding.',
    write: ({ day }) => day.split('-').map(Number).reverse().join('.'),
    read: "day.split('.').reverse().map((part) => part.padStart(2, '0')).join('-')",
  },
  {
    text: 'The date as `MM/DD/YY`, in this century.',
    write: ({ day }) => `${day.slice(5, 7)}/${day.slice(8)}/${day.slice(2, 4)}`,
    read: "day.replace(/(..).(..).(..)/, '20$3-$1-$2')",
  },
  {
    text: 'The date as `YYYYMMDD`.',
    write: ({ day }) => day.replaceAll('-', ''),
    read: "day.replace(/(....)(..)(..)/, '$1-$2-$3')",
  },
  {
    text: 'The time in seconds since 1970. The day is that in UTC.',
    write: ({ day }) => Date.parse(day) / 1000 + 86_000,
    read: 'new Date(day * 1000).toISOString().slice(0, 10)',
  },
  {
    text: 'The date as a count of days, where 1 January 2000 is day 1.',
    write: ({ day }) => (Date.parse(day) - Date.UTC(2000, 0, 0)) / 86_400_000,
    read: 'new Date(Date.UTC(2000, 0, Number(day))).toISOString().slice(0, 10)',
  },
];
const decimal = (cents, point) => `${Math.floor(Math.abs(cents) / 100)}${point}${two(Math.abs(cents) % 100)}`;
const AMOUNTS = [
  { text: 'The unit price in cents. A refund is negative.', write: ({ cents }) => cents, read: 'Number(amount)' },
  {
    text: 'The unit price with a decimal comma, and dots between thousands. A refund starts with a minus.',
    write: ({ cents }) => (cents < 0 ? '-' : '') + decimal(cents, ',').replace(/(\d)(\d{3},)/, '$1.$2'),
    read: "Math.round(amount.replaceAll('.', '').replace(',', '.') * 100)",
  },
  {
    text: 'The unit price with a decimal point. A refund is in parentheses.',
    write: ({ cents }) => (cents < 0 ? `(${decimal(cents, '.')})` : decimal(cents, '.')),
    read: "Math.round(amount.replace(/^[(](.*)[)]$/, '-$1') * 100)",
  },
  {
    text: 'The unit price with a decimal point. A refund has `CR` straight after it.',
    write: ({ cents }) => decimal(cents, '.') + (cents < 0 ? 'CR' : ''),
    read: "Math.round(amount.replace(/^(.*)CR$/, '-$1') * 100)",
  },
  {
    text: 'The unit price in tenths of a cent, always a multiple of 10. A refund is negative.',
    write: ({ cents }) => cents * 10,
    read: 'amount / 10',
  },
];
const QUANTITIES = [
  { text: 'The number of items.', write: ({ quantity }) => quantity, read: 'Number(count)' },
  {
    text: 'The number of boxes. A box has 6 items, and we count items.',
    write: ({ quantity }) => quantity / 6,
    read: 'count * 6',
  },
  {
    text: 'The number of items, behind an `x`.',
    write: ({ quantity }) => `x${quantity}`,
    read: 'Number(count.slice(1))',
  },
];
const SEPARATORS = [
  ['|', 'a vertical bar'],
  [';', 'a semicolon'],
  ['\t', 'a tab'],
  ['~', 'a tilde'],
];
const STATES = [
  ['OK', 'VOID'],
  ['1', '0'],
  ['0', '1'],
  ['A', 'X'],
  ['open', 'closed'],
];

const ORDERS = [
  { id: 'A107', day: '2026-03-09', cents: 123_456, quantity: 12 },
  { id: '90B', day: '2024-12-31', cents: -1999, quantity: 6 },
];
const SAMPLE = { id: 'K42', day: '2025-07-14', cents: 850, quantity: 18 };

function drawFormat() {
  const [live, cancelled] = draw(STATES);
  const unplaced = [
    { name: 'id', ...draw(IDS) },
    { name: 'day', ...draw(DAYS) },
    { name: 'amount', ...draw(AMOUNTS) },
    { name: 'count', ...draw(QUANTITIES) },
    {
      name: 'state',
      text: `\`${live}\` for a live order, and \`${cancelled}\` for a cancelled one.`,
      write: () => live,
    },
    ...draw([[], [{ name: 'note', text: 'A note for the warehouse, which we ignore.', write: () => 'dock 4' }]]),
  ];
  const fields = [];
  while (unplaced.length > 0) fields.push(...unplaced.splice(unplaced.indexOf(draw(unplaced)), 1));
  const [separator, separatorName] = draw(SEPARATORS);
  const line = (order, changes = {}) =>
    fields.map((field) => changes[field.name] ?? field.write(order)).join(separator);
  return { fields, separator, separatorName, cancelled, line };
}

function describe(name, { fields, separatorName, line }) {
  return `# The ${name} feed

One order a line. Fields are separated by ${separatorName}, and are never quoted.

${fields.map(({ text }, index) => `${index + 1}. ${text}`).join('\n')}

For example:

    ${line(SAMPLE)}
`;
}

function importer(name, { fields, separator, cancelled }) {
  const read = (wanted) => fields.find((field) => field.name === wanted).read;
  const refuse = `throw new FeedError('FEED_${name.toUpperCase()}', 'Bad line: ' + line);`;
  return `import { FeedError } from '../errors.js';

export function parse(line) {
  const fields = line.split(${JSON.stringify(separator)});
  if (fields.length !== ${fields.length}) ${refuse}
  const [${fields.map((field) => field.name).join(', ')}] = fields;
  if (state === '${cancelled}') return null;
  const cents = ${read('amount')};
  const quantity = ${read('count')};
  if (Number.isNaN(cents + quantity)) ${refuse}
  return { id: ${read('id')}, day: ${read('day')}, cents, quantity };
}
`;
}

const sections = Object.entries(GROUPS).map(([title, names]) => `## ${title}\n\n- ${names.replaceAll(' ', '\n- ')}\n`);
const start = { 'README.md': `# Supplier feeds\n\n${sections.join('\n')}` };
const solution = {};
const expected = [];

for (const name of Object.values(GROUPS).flatMap((names) => names.split(' '))) {
  const format = drawFormat();
  const { line, separator, cancelled } = format;
  start[`docs/${name}.md`] = describe(name, format);
  solution[`importers/${name}.js`] = importer(name, format);
  expected.push({
    name,
    good: [...ORDERS.map((order) => [line(order), order]), [line(SAMPLE, { state: cancelled }), null]],
    bad: [`${line(SAMPLE)}${separator}extra`, line(SAMPLE, { amount: 'n/a' }), line(SAMPLE, { count: 'many' })],
  });
}

export default { start, solution, checks: { 'expected.json': JSON.stringify(expected) } };
