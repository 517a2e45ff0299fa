// The sample project: an online shop whose modules all keep money in floating point.

export interface ShopModule {
  /** Singular, in lower case. */
  name: string;
  /** The field that holds money. */
  amount: string;
  /** Its life cycle, in order. */
  states: readonly string[];
}

const MODULES = `
  cart subtotal open merged abandoned converted
  order total placed paid packed shipped delivered cancelled
  invoice balance drafted issued reminded settled voided
  payment amount authorized captured settled failed
  refund amount requested approved sent declined
  coupon discount scheduled active redeemed expired
  shipment postage quoted labelled collected delivered lost
  subscription price trialing active paused renewed ended
  payout amount accrued scheduled sent returned
  dispute amount opened answered won lost
  quote total drafted sent accepted expired
  voucher balance issued activated spent expired
  deposit amount held applied released
  bundle price drafted listed retired
  preorder total reserved confirmed charged cancelled
  exchange difference requested received replaced closed
  commission earned pending approved paid reversed
  installment due scheduled charged retried waived
  donation amount pledged collected forwarded
  surcharge fee proposed applied waived
  rebate amount claimed verified paid rejected
  statement balance opened closed sent archived`;

export const SHOP_MODULES: readonly ShopModule[] = MODULES.trim()
  .split('\n')
  .map((line) => {
    const [name = '', amount = '', ...states] = line.trim().split(' ');
    return { name, amount, states };
  });

function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function pathOf({ name }: ShopModule, part: 'service' | 'routes' | 'reports' | 'test'): string {
  return `src/${name}s/${name}.${part}.ts`;
}

export function floatSum({ amount }: ShopModule): string {
  return `  const net = input.lines.reduce((sum, line) => sum + line.unitPrice * line.quantity, 0);
  const ${amount} = Math.round(net * (1 + input.taxRate) * 100) / 100;`;
}

export const DATABASE_IMPORT = "import type { Database } from '../db/database.ts';";

function service(module: ShopModule): string {
  const { name, amount, states } = module;
  const Name = capitalized(name);
  const transitions = states.slice(1).map(
    (state, index) => `
export async function mark${Name}${capitalized(state)}(db: Database, id: string, actor: Actor): Promise<${Name}> {
  return db.transaction(async (tx) => {
    const ${name} = await get${Name}(tx, id);
    if (${name}.state === '${state}') return ${name};
    if (${name}.state !== '${states[index]}') {
      throw new Conflict(\`A \${${name}.state} ${name} cannot become ${state}.\`);
    }
    const updated = await tx.update<${Name}>('${name}s', id, { state: '${state}', updatedAt: tx.now() });
    await tx.insert('audit_log', { subject: '${name}', id, actor: actor.id, from: ${name}.state, to: '${state}' });
    await publish(tx, '${name}.${state}', { id, customerId: ${name}.customerId, ${amount}: ${name}.${amount} });
    return updated;
  });
}`,
  );
  return `${DATABASE_IMPORT}
import { publish } from '../events/outbox.ts';
import { Conflict, NotFound } from '../http/errors.ts';
import type { Actor, DateRange, Line } from '../types.ts';

export interface ${Name} {
  id: string;
  customerId: string;
  currency: string;
  ${amount}: number;
  state: ${states.map((state) => `'${state}'`).join(' | ')};
  updatedAt: Date;
}

export interface New${Name} {
  customerId: string;
  currency: string;
  taxRate: number;
  lines: Line[];
}

export async function get${Name}(db: Database, id: string): Promise<${Name}> {
  const ${name} = await db.one<${Name}>('select * from ${name}s where id = $1 and deleted_at is null', [id]);
  if (!${name}) throw new NotFound('${name}', id);
  return ${name};
}

export async function create${Name}(db: Database, input: New${Name}): Promise<${Name}> {
${floatSum(module)}
  const { customerId, currency } = input;
  return db.insert<${Name}>('${name}s', { customerId, currency, ${amount}, state: '${states[0]}' });
}
${transitions.join('\n')}
`;
}

function routes({ name, amount, states }: ShopModule): string {
  const Name = capitalized(name);
  const actions = states.slice(1).map(
    (state) => `
router.post('/${name}s/:id/${state}', requireScope('${name}s:write'), async (request, reply) => {
  const ${name} = await service.mark${Name}${capitalized(state)}(request.db, request.params.id, request.actor);
  request.log.info({ ${name}Id: ${name}.id }, '${name} ${state}');
  return reply.send(present(${name}));
});`,
  );
  return `import { createRouter, requireScope } from '../http/router.ts';
import { new${Name}Schema } from './${name}.schema.ts';
import * as service from './${name}.service.ts';

export const router = createRouter();

function present(${name}: service.${Name}) {
  const { id, state, currency, updatedAt } = ${name};
  return { id, state, currency, ${amount}: ${name}.${amount}.toFixed(2), updated_at: updatedAt.toISOString() };
}

router.get('/${name}s/:id', requireScope('${name}s:read'), async (request, reply) => {
  return reply.send(present(await service.get${Name}(request.db, request.params.id)));
});

router.post('/${name}s', requireScope('${name}s:write'), async (request, reply) => {
  const ${name} = await service.create${Name}(request.db, new${Name}Schema.parse(request.body));
  return reply.code(201).header('location', \`/${name}s/\${${name}.id}\`).send(present(${name}));
});
${actions.join('\n')}
`;
}

function reports({ name, amount, states }: ShopModule): string {
  const Name = capitalized(name);
  const byPeriod = ['day', 'week', 'month', 'quarter'].map(
    (period) => `
/** ${Name}s by ${period}, in the shop's own time zone. Finance reconciles against this, so it never converts currencies. */
export function ${name}sBy${capitalized(period)}(db: Database, range: DateRange, zone: string): Promise<${Name}Row[]> {
  return db.all<${Name}Row>(
    \`select date_trunc('${period}', created_at at time zone $3) as period,
            currency,
            count(*) as count,
            sum(${amount}) as ${amount},
${states.map((state) => `            count(*) filter (where state = '${state}') as ${state}`).join(',\n')}
       from ${name}s
      where created_at >= $1 and created_at < $2 and deleted_at is null
      group by period, currency
      order by period, currency\`,
    [range.from, range.to, zone],
  );
}`,
  );
  return `${DATABASE_IMPORT}

export interface ${Name}Row {
  period: Date;
  currency: string;
  count: number;
  ${amount}: number;
${states.map((state) => `  ${state}: number;`).join('\n')}
}
${byPeriod.join('\n')}
`;
}

function tests({ name, amount, states }: ShopModule): string {
  const Name = capitalized(name);
  const cases = states.slice(1).map(
    (state, index) => `
test('a ${name} becomes ${state} once, however often it is asked', async ({ db, actor, seed }) => {
  const { id } = await seed('${name}s', { state: '${states[index]}' });
  await service.mark${Name}${capitalized(state)}(db, id, actor);
  await service.mark${Name}${capitalized(state)}(db, id, actor);
  expect(await service.get${Name}(db, id)).toMatchObject({ state: '${state}' });
  expect(await db.all('select topic from outbox')).toEqual([{ topic: '${name}.${state}' }]);
});`,
  );
  return `import { expect, sampleInput, test } from '../../test/fixtures.ts';
import * as service from './${name}.service.ts';

test('adds tax to the lines', async ({ db }) => {
  const ${name} = await service.create${Name}(db, sampleInput({ unitPrice: '19.99', quantity: 3, taxRate: 0.2 }));
  expect(${name}.${amount}).toBe(71.96);
});
${cases.join('\n')}
`;
}

export function shopFiles(): Record<string, string> {
  return Object.fromEntries(
    SHOP_MODULES.flatMap((module) => [
      [pathOf(module, 'service'), service(module)],
      [pathOf(module, 'routes'), routes(module)],
      [pathOf(module, 'reports'), reports(module)],
      [pathOf(module, 'test'), tests(module)],
    ]),
  );
}
