import { existsSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it } from 'vitest';
import { writeRoute } from '../../electron/instance/route.ts';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { stopService } from '../../electron/instance/detached.ts';
import { createClient } from '../../shared/api/client.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { fakeBrowser } from '../support/browser.ts';
import { throwawayFolder } from '../support/folders.ts';
import { startLedger, tokens } from '../support/ledger.ts';
import { mockApi } from '../support/mock.ts';
import { cleanUp, onCleanUp, plateau, startTestService } from '../support/service.ts';

afterEach(cleanUp);

function cliOn(dataDir) {
  const run = (args, options) => plateau([...args, '--data-dir', dataDir], options);
  return { dataDir, run, json: async (args) => JSON.parse((await run([...args, '--json'])).stdout) };
}

/** A data folder that holds these calls, with no service running on it. */
async function stored(...calls) {
  const { add, stop, dataDir } = await startLedger();
  add(...calls);
  stop();
  return cliOn(dataDir);
}

async function running(options = {}) {
  const api = await mockApi();
  const service = await startTestService({ upstream: api.url, ...options });
  const client = new ScriptedClient({ url: service.proxyUrl, preambleLength: 4000 });
  return { api, service, client, ...cliOn(service.dataDir) };
}

describe('sessions', () => {
  it('agrees with what the API billed', async () => {
    const { api, client, json } = await running({ strategy: 'off' });
    for (const prompt of ['one', 'two', 'three']) await client.prompt(prompt);
    const costUsd = expect.closeTo(api.costUsd(), 9);
    expect(await json(['sessions'])).toMatchObject([
      { id: client.sessionId, calls: 3, costUsd, baselineUsd: costUsd, inForce: { strategy: 'off', source: 'serve' } },
    ]);
  });

  it('prints every session, whole, into a pipe that is slow to read', async () => {
    const { run } = await stored(...Array.from({ length: 1100 }, (_, index) => ({ sessionId: `s${index}` })));
    const { stdout } = await run(['sessions', '--json'], { wrapper: ['sh', '-c', '"$@" | (sleep 2; cat)', 'sh'] });
    expect(JSON.parse(stdout)).toHaveLength(1100);
  });

  it('shows a loss and an unpriced model as such, and no escape code from a prompt', async () => {
    const { run, json } = await stored(
      { sessionId: 'loser', direct: tokens({ output: 40_000 }), firstPrompt: 'Fix\n\u001b]0;title\u0007this' },
      { sessionId: 'unknown', model: 'claude-sonnet-9' },
    );
    const { stdout } = await run(['sessions']);
    expect(stdout).toMatch(/loser .* \$1\.00 +−\$0\.20 +25% more +Fix \]0;title this/);
    expect(stdout).toContain('2 sessions: $1.00 + 1 unpriced, lost $0.20 (25%)');
    expect(stdout).toContain('No price for claude-sonnet-9');
    expect(await json(['sessions', '--search', 'unknown'])).toMatchObject([{ costUsd: null, unpricedCalls: 1 }]);
  });

  it('finds none in a folder that does not exist, and does not create it', async () => {
    const { json, dataDir } = cliOn(join(throwawayFolder(), 'mistyped'));
    expect(await json(['sessions'])).toEqual([]);
    expect(existsSync(dataDir)).toBe(false);
  });
});

describe('strategy', () => {
  it("takes effect on that session's next call and on no other's, and tells open windows", async () => {
    const { service, client, run } = await running();
    const other = new ScriptedClient({ url: service.proxyUrl, preambleLength: 4000 });
    await client.prompt('one');
    const topics = [];
    onCleanUp(
      createClient({ url: service.controlUrl, token: service.token }).subscribe((change) => topics.push(change.topics)),
    );
    expect(await run(['strategy', client.sessionId.slice(0, 8), 'off'])).toMatchObject({ code: 0 });
    await expect.poll(() => topics).toContainEqual(['settings']);
    await client.prompt('two');
    await other.prompt('one');
    expect(service.calls.map((call) => call.strategy)).toEqual(['auto', 'off', 'auto']);
  });

  it('stores choices with no service up, for the next one to follow', async () => {
    const { run, json, dataDir } = await stored({ sessionId: 'abc' });
    const project = throwawayFolder();
    const link = join(throwawayFolder(), 'link');
    symlinkSync(project, link);
    await run(['strategy', 'abc', 'compress']);
    await run(['strategy', '--project', link, 'off']);
    expect(await json(['strategy', '--default', 'observe', '--level', 'careful'])).toMatchObject({
      strategy: 'observe',
      projects: [{ project, strategy: 'off' }],
    });
    const { policyFor } = await startLedger({ dataDir });
    expect([policyFor('abc', null), policyFor('new', project), policyFor('new', null)]).toMatchObject([
      { strategy: 'compress', level: 'careful' },
      { strategy: 'off' },
      { strategy: 'observe' },
    ]);
    expect(await json(['strategy', 'abc', 'inherit'])).toMatchObject({ strategy: 'observe', source: 'default' });
    await run(['strategy', '--pause']);
    expect(policyFor('abc', null).strategy).toBe('off');
  });

  it('says that a session with no quote, as earlier releases stored them, resends its history', async () => {
    const usage = tokens({ input: 1 });
    const estimates = { direct: usage, compressed: usage, cached: usage, restore: tokens({ cacheWrite5m: 100_000 }) };
    const { run } = await stored({ usage, estimates, heldTokens: 100_000 });
    expect((await run(['strategy', 's1', 'off'])).stdout).toMatch(/holds 100K tokens.*resends them\.\n.*\/compact/);
  });

  it('only reads when it is asked to show, even where the flag of a running service decides', async () => {
    const { client, run } = await running({ strategy: 'observe' });
    await client.prompt('one');
    expect((await run(['strategy'])).stdout).toContain('started with observe');
    expect((await run(['strategy', client.sessionId])).stdout).toContain('runs as observe');
  });
});

describe('price', () => {
  it('reprices stored calls, with cache prices that follow from the input price', async () => {
    const { run, json } = await stored({ model: 'local', usage: tokens({ cacheWrite1h: 1e6, cacheRead: 1e6 }) });
    await run(['price', 'local', '--input', '2', '--output', '8', '--cache-write-1h', '3']);
    expect((await json(['sessions']))[0].costUsd).toBeCloseTo(3.2, 9);
    expect((await json(['price', 'local', '--remove'])).models).toMatchObject([{ source: 'unpriced', calls: 1 }]);
  });
});

describe('export', () => {
  it('keeps a prompt that starts with = as text, in a file that only its owner can read', async () => {
    const { run } = await stored({ firstPrompt: '=SUM(A1:A9),"x"', direct: tokens({ output: 40_000 }) });
    const file = join(throwawayFolder(), 'sessions.csv');
    await run(['export', '--output', file]);
    expect(readFileSync(file, 'utf8')).toMatch(
      /^session,project,firstPrompt,.*\r\ns1,\/code\/shop,"'=SUM\(A1:A9\),""x""",.*,1,0\.8,-0\.2,/,
    );
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  it('ends quietly when its reader leaves', async () => {
    const { run } = await stored(...Array.from({ length: 2000 }, () => ({})));
    const wrapper = ['sh', '-c', '("$@"; echo "exit $?" >&2) | head -n 1', 'sh'];
    expect(await run(['export', '--by', 'call'], { wrapper })).toMatchObject({ stderr: 'exit 0\n' });
  });

  it('will not write over the database that it reads, but takes a name that only starts like one of its own', async () => {
    const { run, dataDir } = await stored({});
    expect(await run(['export', '-o', join(dataDir, 'plateau.db')])).toMatchObject({ code: 2 });
    expect(await run(['export', '-o', join(dataDir, 'saved.csv')])).toMatchObject({ code: 0 });
    expect(readFileSync(join(dataDir, 'saved.csv'), 'utf8')).toContain('Fix the checkout');
  });
});

describe('open', () => {
  const linkIn = ({ args, input }) => input || readFileSync(new URL(args), 'utf8');

  it('hands the browser the link, with the token in no argument, and with --print only prints it', async () => {
    const { service, run } = await running();
    const { env, opened, wasOpened } = fakeBrowser();
    const url = `${service.controlUrl}/#token=${service.token}`;
    expect(await run(['open', '--print'], { env })).toEqual({ code: 0, stdout: `${url}\n`, stderr: '' });
    expect(wasOpened()).toBe(false);
    await run(['open'], { env });
    const given = await opened();
    expect(linkIn(given)).toContain(url);
    expect(given.args).not.toContain(service.token);
  });

  it('starts a service that is down, at the address that a page left open already has', async () => {
    const { api, service, dataDir, run } = await running();
    const page = createClient({ url: service.controlUrl, token: service.token });
    await page.call(settingsApi.update, { upstream: api.url });
    writeRoute(dataDir, 'claude', { port: service.port, gateway: api.url, configDirs: [throwawayFolder()] });
    await service.close();
    onCleanUp(() => stopService(dataDir));
    const { env, opened } = fakeBrowser();
    await run(['open'], { env });
    expect(linkIn(await opened())).toContain(service.controlUrl);
    expect(await page.call(settingsApi.get)).toMatchObject({ upstream: api.url });
  });

  it('prints the URL where there is no browser, and says when the service is down', async () => {
    const { service, run } = await running();
    expect((await run(['open'], { env: { PATH: throwawayFolder() } })).stdout).toContain(service.token);
    await service.close();
    expect(await run(['open', '--print'])).toMatchObject({
      stdout: expect.stringContaining(service.token),
      stderr: expect.stringContaining('No service is running'),
    });
  });
});

describe('statusline', () => {
  it('shows the session that Claude Code names, and never another', async () => {
    const { run } = await stored(
      { usage: tokens({ cacheRead: 500_000 }), direct: tokens({ cacheRead: 1e6 }) },
      { sessionId: 's2' },
    );
    const line = async (input) => (await run(['statusline'], { input })).stdout;
    expect(await line('\uFEFF{"session_id": "s1"}\r\n')).toBe('Plateau: saved $0.10 (50%) · context 500K of 1M\n');
    expect(await line('{"session_id": "new"}')).toBe('Plateau: no calls yet\n');
  });

  it('still prints a line when the database is damaged', async () => {
    const { run } = cliOn(throwawayFolder({ 'plateau.db': 'not a database, and long enough to be read as one' }));
    expect(await run(['statusline'])).toMatchObject({ code: 0, stdout: expect.stringContaining('plateau doctor') });
  });
});

describe('a mistake', () => {
  it.each([
    [['strategy', 'nobody', 'off'], 1, 'No session'],
    [['strategy', '', 'off'], 1, 'No session'],
    [['strategy', 'ab', 'off'], 1, '2 sessions have an id'],
    [['strategy', 'abc', 'fastest'], 2, 'Choose from auto, project'],
    [['strategy', 'off'], 2, '--default'],
    [['price', 'local', '--input', '3'], 2, '--output'],
    [['price', 'local', '--input', '1e3', '--output', '1'], 2, 'number of dollars'],
    [['price', 'local', '--input', '9999999', '--output', '1'], 2, 'price.input'],
    [['export', '--from', '2026-13-01'], 2, 'YYYY-MM-DD'],
    [['export', '--output', '/no/such/folder/x.csv'], 1, 'Cannot write to'],
    [['open', '--print'], 1, 'plateau serve'],
  ])('in %j exits with %i and names the cause', async (args, code, cause) => {
    const { run } = await stored({ sessionId: 'abc' }, { sessionId: 'abd' });
    expect(await run(args)).toEqual({ code, stdout: '', stderr: expect.stringContaining(cause) });
  });
});
