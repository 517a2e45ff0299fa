// The interactive client, open while the user changes ways and leaves.
import { expect, it } from 'vitest';
import { answer } from '../../electron/lab/mock/steps.ts';
import { openTerminal } from '../support/terminal.ts';
import { createMachine } from './machine.ts';

it('a session with the mod is no longer recorded after a change to the proxy and a disconnect', async () => {
  const machine = await createMachine();
  const before = machine.settingsBytes();
  await machine.plateau(['connect', '--via', 'mod', '--yes']);
  const terminal = await openTerminal(machine.sandbox, { baseUrl: machine.api.url });
  async function ask(name) {
    machine.playbook.cue([answer(`The ${name} is done.`)]);
    await terminal.ask(`Do the ${name}.`, `The ${name} is done.`);
  }
  await ask('first');
  await expect.poll(() => machine.recordedCalls()).toBeGreaterThan(0);
  await terminal.shows(/plateau.*\$/i);

  await machine.plateau(['connect', '--yes', '--upstream', machine.api.url]);
  await machine.plateau(['disconnect']);
  const recorded = await machine.recordedCalls();
  await ask('second');
  // The service's empty answer clears the mod's status entry, so by then it has heard of that call.
  await expect
    .poll(async () => (await terminal.screen()).trim().split('\n').slice(-6).join())
    .not.toMatch(/plateau.*\$/i);

  expect(await machine.recordedCalls()).toBe(recorded);
  expect(machine.settingsBytes()).toEqual(before);
  await machine.killService();
  await machine.plateau(['connect', '--revive', '--via', 'mod']);
  expect(await machine.service()).toBeUndefined();
});
