// A long task for the real Codex, through the real service. The scripted model knows of a file only what its request
// shows, so a wrong or stale copy in a checkpoint ends up on disk.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { createResponsesPlaybook } from '../../electron/lab/mock/responses/playbook.ts';
import { isOutput, type ResponsesRequest } from '../../electron/lab/mock/responses/request.ts';
import { answer, lastPrinted, patch, printedBy, script, shell } from '../../electron/lab/mock/responses/script.ts';
import { createClient } from '../../shared/api/client.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import type { CallRecord, Incident } from '../../shared/calls.ts';
import { sources } from '../support/chores.ts';
import { createCodexSandbox } from '../support/codex.ts';
import { responsesMock } from '../support/mock.ts';
import { unsharedPort } from '../support/ports.ts';
import { cleanUp, startTestService } from '../support/service.ts';

export const RULE = 'Never touch the vendor folder.';

const LONGER_THAN_THE_CACHE_MS = 3_600_000;

export async function startTask(login: 'key' | 'plan', modules = 12) {
  let aheadMs = 0;
  const clock = () => Date.now() + aheadMs;
  const book = createResponsesPlaybook();
  const api = await responsesMock({ model: book.model, now: clock, plan: () => ({ fiveHour: 0.2, week: 0.1 }) });
  const originals = sources('module', modules, 9000);
  const expected = { ...originals };
  const codexPort = await unsharedPort();
  const files = { ...originals, 'AGENTS.md': `${RULE}\n` };
  const sandbox = createCodexSandbox({ baseUrl: `http://127.0.0.1:${codexPort}/v1`, login, files });

  const ledger: CallRecord[] = [];
  const incidents: Incident[] = [];
  const start = (dataDir?: string) =>
    startTestService({
      upstream: api.url,
      codexUpstream: api.url,
      codexPort,
      dataDir,
      clock,
      env: sandbox.env,
      onCall: (call) => ledger.push(call),
      onIncident: (incident) => incidents.push(incident),
    });
  onTestFinished(cleanUp);
  let service = await start();

  /** Its newest whole print, unless something after that says that the file was patched. Then it reads it again. */
  function* lookAt({ body: { input } }: ResponsesRequest, name: string) {
    const at = input.findLastIndex((item) => isOutput(item) && printedBy(item).startsWith(`// ${name}\n`));
    const isPatched = new RegExp(`(Update File:|apply_patch) \\S*${name}`).test(JSON.stringify(input.slice(at + 1)));
    return at >= 0 && !isPatched ? printedBy(input[at]) : lastPrinted(yield shell(`cat ${name}`));
  }

  return {
    book,
    api,
    sandbox,
    ledger,
    dataDir: service.dataDir,
    names: Object.keys(originals),
    takeBreak: () => void (aheadMs += LONGER_THAN_THE_CACHE_MS),
    cuts: () => ledger.filter(({ decision }) => decision.action === 'cut'),
    /** `meanwhile` runs while the service is down. It is given no time to finish its streams. */
    async restart(meanwhile?: () => unknown) {
      await service.close(0);
      await meanwhile?.();
      service = await start(service.dataDir);
    },
    async session(sessionId: string) {
      const control = createClient({ url: service.controlUrl, token: service.token });
      return (await control.call(sessionsApi.get, { sessionId })).session;
    },

    /** Two calls a module: a read, and a patch of a line that it has seen. */
    *editModules(chosen: string[], last = 'Edited.') {
      let request = yield shell('ls');
      for (const name of chosen) {
        const line = (yield* lookAt(request, name)).split('\n')[2];
        request = yield patch(name, line, line.replace('const', 'let'));
        expected[name] = expected[name].replace('const v1 ', 'let v1 ');
      }
      yield answer(last);
    },

    /** Writes each module out again from the model's view of it, with one more line. */
    *signModules(chosen: string[], last = 'Signed.') {
      let request = yield shell('pwd');
      for (const name of chosen) {
        const lines = `${yield* lookAt(request, name)}// signed`.split('\n').map((line) => `+${line}`);
        const whole = ['*** Begin Patch', `*** Add File: ${name}`, ...lines, '*** End Patch'].join('\n');
        request = yield script(`text(await tools.apply_patch(${JSON.stringify(whole)}))`);
        expected[name] += '// signed\n';
      }
      yield answer(last);
    },

    /** `changed` guards against a script that was cut short, and so expected nothing. */
    expectAllRight(changed: number) {
      expect([api.refusals(), api.droppedReasoning(), incidents]).toEqual([[], [], []]);
      const onDisk = Object.keys(originals).map((name) => [name, readFileSync(join(sandbox.project, name), 'utf8')]);
      expect(Object.fromEntries(onDisk)).toEqual(expected);
      expect(Object.keys(originals).filter((name) => expected[name] !== originals[name])).toHaveLength(changed);
    },
  };
}
