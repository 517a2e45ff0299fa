import { once } from 'node:events';
import { existsSync, rmSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { ModSocket } from './socket.ts';

test('the socket is private, comes back after it was tidied away, and leaves nothing behind', async () => {
  const socket = new ModSocket();
  socket.serve((_request, response) => response.end('heard'));
  await socket.open('token');
  const socketPath = socket.path;

  rmSync(dirname(socketPath), { recursive: true });
  socket.mend();

  const [reply] = await once(get({ socketPath, agent: false }), 'response');
  expect([await text(reply), statSync(dirname(socketPath)).mode & 0o777]).toEqual(['heard', 0o700]);
  socket.close();
  expect(existsSync(dirname(socketPath))).toBe(false);
});
