// Keeps a real client from every outside host, on any system and with no special rights. Even with non-essential traffic
// off, a client tries a download host over HTTPS, and GitHub by git and ssh.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { quote } from 'shell-quote';
import { throwawayFolder } from './folders.ts';

/** What this test file's clients have asked the dead end for: a URL, or the host and port of a tunnel. */
export const turnedAway: string[] = [];

/** An HTTP proxy that forwards nothing. */
const deadEnd = createServer(({ url = '' }, response) => {
  turnedAway.push(url);
  response.writeHead(403, { connection: 'close' }).end();
}).on('connect', ({ url = '' }, socket) => {
  turnedAway.push(url);
  socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
});
await once(deadEnd.listen(0, '127.0.0.1').unref(), 'listening');

/**
 * A program to run in place of `binary`, under the same name. It holds whatever environment it is started with, so also
 * when Plateau starts it. A test that names a proxy of its own keeps that one, and its own exemptions.
 */
export function offline(binary: string, variables: Record<string, string> = {}): string {
  const [folder, standIns] = [throwawayFolder(), throwawayFolder()];
  const proxy = `http://127.0.0.1:${(deadEnd.address() as AddressInfo).port}`;
  const script = [
    '#!/bin/sh',
    'if [ -z "$HTTPS_PROXY$https_proxy$HTTP_PROXY$http_proxy" ]; then',
    `  export HTTPS_PROXY=${proxy} HTTP_PROXY=${proxy} NO_PROXY="\${NO_PROXY-127.0.0.1,localhost,::1}"`,
    'fi',
    // These two do not go by the proxy variables, and ssh would offer the user's real keys.
    `export GIT_ALLOW_PROTOCOL=file PATH=${quote([standIns])}:"$PATH"`,
    ...Object.entries(variables).map(([name, value]) => `export ${name}=${quote([value])}`),
    `exec ${quote([binary])} "$@"`,
  ];
  const refusal = '#!/bin/sh\necho "Tests may not use ssh." >&2\nexit 255\n';
  writeFileSync(join(standIns, 'ssh'), refusal, { mode: 0o755 });
  writeFileSync(join(folder, basename(binary)), `${script.join('\n')}\n`, { mode: 0o755 });
  return join(folder, basename(binary));
}
