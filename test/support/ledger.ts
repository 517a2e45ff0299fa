// The ledger and its control API with no proxy in front, so that a test can state each call's tokens.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type ControlOptions, createControl } from '../../electron/control/control.ts';
import { openStore } from '../../electron/store/store.ts';
import { createClient } from '../../shared/api/client.ts';
import type { CallRecord } from '../../shared/calls.ts';
import { NO_USAGE, promptTokens, type Usage } from '../../shared/usage.ts';
import { throwawayFolder } from './folders.ts';
import { bareEnv, onCleanUp } from './service.ts';
import { createConnection } from '../../electron/service/connection/for-control.ts';

export const TOKEN = 'a-token-for-tests';
export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

export function tokens(usage: Partial<Usage>): Usage {
  return { ...NO_USAGE, ...usage };
}

/** By default it costs $1 on Opus 5.6. `direct` is what it would have used with no projection. */
export function aCall({ direct, ...call }: Partial<CallRecord> & { direct?: Usage } = {}): CallRecord {
  const usage = call.usage ?? tokens({ output: 50_000 });
  const whole = direct ?? usage;
  return {
    at: Date.now(),
    sessionId: 's1',
    conversationId: 'main',
    agentType: null,
    kind: 'turn',
    project: '/code/shop',
    firstPrompt: 'Fix the checkout',
    model: 'claude-opus-5-6',
    login: 'api-key',
    currency: 'list',
    status: 200,
    usage,
    extraUsage: [],
    priceFactor: 1,
    estimates: { direct: whole, compressed: whole, cached: whole },
    contextTokens: promptTokens(usage),
    baselineContextTokens: promptTokens(whole),
    heldTokens: promptTokens(whole),
    baselineCompacted: false,
    compressedByRule: {},
    strategy: 'auto',
    level: 'balanced',
    decision: { action: 'hold', reason: 'not-worth-it', detail: 'A checkpoint would cost more than it saves yet.' },
    refetch: false,
    cacheMiss: false,
    ...call,
  };
}

export async function startLedger(options: Partial<ControlOptions> & { dataDir?: string } = {}) {
  const { dataDir = throwawayFolder() } = options;
  const store = openStore(dataDir, { carryOn: true });
  const forgotten: (readonly string[] | undefined)[] = [];
  const control = createControl({
    connection: createConnection(store.dataDir, { HOME: store.dataDir }),
    store,
    token: TOKEN,
    clock: Date.now,
    env: bareEnv(),
    retention: true,
    engine: { inspect: () => undefined, textOf: () => undefined, forget: (ids) => void forgotten.push(ids) },
    status: () => ({ version: '0', proxyUrl: '', upstream: '', demo: false, activeCalls: 0 }),
    ...options,
  });
  const server = createServer(control.listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const stop = () => {
    control.close();
    server.close().closeAllConnections();
    store.close();
  };
  onCleanUp(stop);
  const add = (...calls: Parameters<typeof aCall>[0][]) => calls.forEach((call) => control.record(aCall(call)));
  return { ...control, api: createClient({ url, token: TOKEN }), add, url, store, dataDir, forgotten, stop };
}
