import { afterEach, describe, expect, it } from 'vitest';
import { csvLine } from '../../electron/accounting/csv.ts';
import { EXPORT_ROWS } from '../../shared/api/history.ts';
import { DAY, startLedger } from '../support/ledger.ts';
import { cleanUp } from '../support/service.ts';

afterEach(cleanUp);

const read = async (api, request) => (await api.download(request)).blob.text();

describe('an export', () => {
  it.each(EXPORT_ROWS)('by %s adds up to the ledger, with the same columns in CSV and JSON', async (by) => {
    const { api, add } = await startLedger();
    const empty = [await read(api, { by, format: 'csv' }), await read(api, { by, format: 'json' })];
    add(...Array.from({ length: 500 }, () => ({})), { sessionId: 's2', project: null, at: Date.now() - 2 * DAY });
    const rows = JSON.parse(await read(api, { by, format: 'json' }));
    const lines = (await read(api, { by, format: 'csv' })).trimEnd().split('\r\n');
    expect(rows.reduce((sum, row) => sum + row.costUsd, 0)).toBe(501);
    expect(lines).toHaveLength(rows.length + 1);
    expect(lines[0].split(',')).toEqual(Object.keys(rows[0]));
    expect(empty).toEqual([`${lines[0]}\r\n`, '[]\n']);
  });

  it('keeps to the days and the model asked for, and leaves unpriced dollars empty', async () => {
    const at = new Date(2026, 4, 10, 12).getTime();
    const { api, add } = await startLedger();
    add({ at, model: 'local' }, { at }, { at: at + DAY, model: 'local' });
    for (const by of ['call', 'session']) {
      const rows = JSON.parse(await read(api, { by, format: 'json', to: '2026-05-10', model: 'local' }));
      expect(rows).toMatchObject([{ outputTokens: 50_000, costUsd: null }]);
    }
  });

  it("has one row for a model's snapshots, which its plain id selects, and ends each row with the client", async () => {
    const { api, add } = await startLedger();
    add({ model: 'claude-haiku-4-5' }, { model: 'claude-haiku-4-5-20251001' }, {});
    const rows = JSON.parse(await read(api, { by: 'model', format: 'json', model: 'claude-haiku-4-5' }));
    expect(rows).toMatchObject([{ model: 'claude-haiku-4-5', calls: 2 }]);
    for (const by of EXPORT_ROWS) expect(await read(api, { by, format: 'csv' })).toMatch(/,client\r\n.*,claude\r\n/);
  });
});

describe('a CSV cell', () => {
  it.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '\r\n=1', '  =1', '＝1'])('that starts as %j stays text', (text) => {
    expect(csvLine([text])).toBe(`"'${text}"\r\n`);
  });

  it('holds no code that would steer a terminal', () => {
    expect(csvLine(['\u001b]0;title\u0007\r=1\u202e'])).toBe('"\ufffd]0;title\ufffd\ufffd=1\ufffd"\r\n');
  });

  it('keeps numbers as numbers, and quotes whatever any spreadsheet might split on', () => {
    expect(csvLine([-0.5, null, true, 'a;=b', 'say "hi"\n'])).toBe('-0.5,,true,"a;=b","say ""hi""\n"\r\n');
  });
});
