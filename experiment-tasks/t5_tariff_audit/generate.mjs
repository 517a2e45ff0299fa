const REGIONS = {
  north: 'alder aspen birch cedar elm fir hazel juniper larch pine rowan spruce willow yew',
  south: 'acacia almond carob citron cypress fig laurel lemon maple myrtle olive palm quince tamarisk',
  overseas: 'balsa banyan baobab cacao ebony ginkgo kapok kauri mango neem sal teak',
};
const REPRICED = ['alder', 'birch', 'maple'];

let seed = 20_261;
const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];

/** Each clause has its wording, its code, its meaning, and the slips that its code can be given. */
function drawClauses() {
  const maxKg = pick([20, 25, 30]);
  const divisor = pick([4000, 5000, 6000]);
  const step = pick([250, 500, 1000]);
  const rate = pick([35, 45, 60, 85]);
  const longCm = pick([80, 100, 120]);
  const longFee = pick([300, 450, 700]);
  const free = pick([5000, 10_000]);
  const insurance = pick([1, 2, 3]);
  const remoteFee = pick([150, 275, 400]);
  const express = pick([25, 40, 60]);
  const clauses = [
    {
      text: `A parcel heavier than ${maxKg} kg is refused.`,
      code: `if (parcel.grams > ${maxKg * 1000}) return null;`,
      apply: (cents, parcel) => (parcel.grams > maxKg * 1000 ? null : cents),
      slips: [
        [' > ', ' >= '],
        ['null', '0'],
      ],
    },
    {
      text: `Each started ${step} g adds ${rate} cents. The weight is the greater of the real one and the volume's, at ${divisor} cm3 to the kg.`,
      code: `const volume = parcel.lengthCm * parcel.widthCm * parcel.heightCm;\n  const grams = Math.max(parcel.grams, (volume * 1000) / ${divisor});\n  cents += Math.ceil(grams / ${step}) * ${rate};`,
      apply: (cents, { grams, lengthCm, widthCm, heightCm }) =>
        cents + Math.ceil(Math.max(grams, (lengthCm * widthCm * heightCm * 1000) / divisor) / step) * rate,
      slips: [
        ['ceil', 'floor'],
        ['max', 'min'],
        ['parcel.heightCm', 'parcel.widthCm'],
        [`* ${rate};`, `* ${rate + 10};`],
      ],
    },
    {
      text: `If any side is ${longCm} cm or more, add ${longFee} cents.`,
      code: `if (Math.max(parcel.lengthCm, parcel.widthCm, parcel.heightCm) >= ${longCm}) cents += ${longFee};`,
      apply: (cents, parcel) =>
        cents + (Math.max(parcel.lengthCm, parcel.widthCm, parcel.heightCm) >= longCm ? longFee : 0),
      slips: [
        ['>=', '>'],
        [', parcel.heightCm', ''],
        ['+=', '='],
      ],
    },
    {
      text: `Insurance adds ${insurance}% of the value above ${free} cents, rounded up.`,
      code: `cents += Math.ceil((Math.max(0, parcel.valueCents - ${free}) * ${insurance}) / 100);`,
      apply: (cents, parcel) => cents + Math.ceil((Math.max(0, parcel.valueCents - free) * insurance) / 100),
      slips: [
        ['ceil', 'round'],
        ['Math.max(0, ', 'Math.abs('],
      ],
    },
    {
      text: `A remote address adds ${remoteFee} cents, unless the parcel is express.`,
      code: `if (parcel.remote && !parcel.express) cents += ${remoteFee};`,
      apply: (cents, parcel) => cents + (parcel.remote && !parcel.express ? remoteFee : 0),
      slips: [
        ['&&', '||'],
        ['!', ''],
      ],
    },
    {
      text: `Express adds ${express}% of the price so far, rounded down.`,
      code: `if (parcel.express) cents += Math.floor((cents * ${express}) / 100);`,
      apply: (cents, parcel) => cents + (parcel.express ? Math.floor((cents * express) / 100) : 0),
      slips: [
        ['+=', '='],
        ['express', 'remote'],
      ],
    },
  ];
  const [refusal, weight, ...extras] = clauses;
  const turn = pick([0, 1, 2, 3]);
  return [refusal, weight, ...extras.slice(turn), ...extras.slice(0, turn)];
}

function source({ name, base, revision, clauses }) {
  const terms = [`The base price is ${base} cents.`, ...clauses.map(({ text }) => text)];
  return `/**
 * The contract with ${name}. Its terms apply in this order.
${terms.map((term, index) => ` * ${index + 1}. ${term}`).join('\n')}
 */
export const revision = ${revision};

export function price(parcel) {
  let cents = ${base};
${clauses.map(({ code }) => `  ${code}`).join('\n')}
  return cents;
}
`;
}

function withSlip(clauses) {
  const victim = pick(clauses);
  return clauses.map((clause) =>
    clause === victim ? { ...clause, code: clause.code.replace(...pick(clause.slips)) } : clause,
  );
}

const PLAIN = { grams: 1234, lengthCm: 20, widthCm: 15, heightCm: 10, valueCents: 900, express: false, remote: false };
const PARCELS = [
  {},
  { express: true },
  { remote: true },
  { express: true, remote: true },
  { valueCents: 20_001 },
  { lengthCm: 60, widthCm: 50, heightCm: 30 },
  ...[20_000, 25_000, 30_000, 31_000].map((grams) => ({ grams })),
  ...[80, 100, 120].map((heightCm) => ({ heightCm })),
].map((change) => ({ ...PLAIN, ...change }));

const priceOf = ({ base, clauses }, parcel) =>
  clauses.reduce((cents, { apply }) => (cents === null ? null : apply(cents, parcel)), base);

const start = {};
const solution = {};
const tariffs = [];
const offers = [];

for (const [region, names] of Object.entries(REGIONS)) {
  const finished = names.split(' ').map((name) => {
    const path = `tariffs/${region}/${name}.js`;
    const tariff = {
      name,
      base: pick([290, 340, 395, 450, 520]),
      revision: pick([1, 2, 3, 5, 8]),
      clauses: drawClauses(),
    };
    const isWrong = pick([true, true, true, true, true, false]);
    const isRepriced = REPRICED.includes(name);
    const final = {
      ...tariff,
      base: tariff.base + (isRepriced ? 40 : 0),
      revision: tariff.revision + Number(isWrong) + Number(isRepriced),
    };
    start[path] = source(isWrong ? { ...tariff, clauses: withSlip(tariff.clauses) } : tariff);
    if (isWrong || isRepriced) solution[path] = source(final);
    tariffs.push({ path, revision: final.revision, prices: PARCELS.map((parcel) => [parcel, priceOf(final, parcel)]) });
    return final;
  });
  for (const parcel of PARCELS) {
    const priced = finished.map((tariff) => ({ carrier: tariff.name, cents: priceOf(tariff, parcel) }));
    offers.push([
      region,
      parcel,
      priced.filter(({ cents }) => cents !== null).sort((a, b) => a.cents - b.cents)[0] ?? null,
    ]);
  }
}

export default { start, solution, checks: { 'expected.json': JSON.stringify({ tariffs, offers }) } };
