import { once } from 'node:events';
import { createServer } from 'node:net';

export function loopbackUrl(port: number): string {
  return `http://127.0.0.1:${port}`;
}

export function isLoopbackPort(url: string, port: number): boolean {
  const parsed = URL.parse(url);
  return parsed?.port === String(port) && ['127.0.0.1', 'localhost', '[::1]'].includes(parsed.hostname);
}

export async function isFree(port: number): Promise<boolean> {
  const server = createServer();
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    await once(server.close(), 'close');
    return true;
  } catch {
    return false;
  }
}
