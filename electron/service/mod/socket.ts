// The mod's way to the control API: a Unix socket, which no proxy setting of the client's can divert.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { OWNER_ONLY_FOLDER } from '../../base/files.ts';

const FOLDER_PREFIX = 'plateau-socket-';
/** A socket's whole path may have about 100 bytes, which also rules out the data folder. */
const LONGEST_TEMPORARY_FOLDER = 70;
const PROOF_PATH = /^\/proof\/([\w-]{1,64})$/;

export class ModSocket {
  /** Undefined while it is not listening. */
  path: string | undefined;
  #server: Server | undefined;
  #onRequest: RequestListener = (_request, response) => response.writeHead(503).end();

  /** The system may tidy temporary files away under a service that runs for weeks. */
  mend(): void {
    if (!this.path || fs.existsSync(this.path)) return;
    try {
      removeSocket(this.path);
      fs.mkdirSync(dirname(this.path), { mode: OWNER_ONLY_FOLDER });
      this.#server?.close().listen(this.path);
    } catch {
      // The mod says that it cannot reach the service.
    }
  }

  serve(onRequest: RequestListener): void {
    this.#onRequest = onRequest;
  }

  /** In a new folder that only this user can enter. */
  async open(token: string): Promise<void> {
    const parent = Buffer.byteLength(tmpdir()) > LONGEST_TEMPORARY_FOLDER ? '/tmp' : tmpdir();
    const path = join(fs.mkdtempSync(join(parent, FOLDER_PREFIX)), 'mod');
    this.#server = createServer((request, response) => {
      const challenge = PROOF_PATH.exec(request.url ?? '')?.[1];
      if (challenge) response.end(createHash('sha256').update(`${challenge}:${token}`).digest('hex'));
      else this.#onRequest(request, response);
    });
    await once(
      this.#server.listen(path).on('error', () => {}),
      'listening',
    );
    this.path = path;
  }

  close(): void {
    this.#server?.close();
    removeSocket(this.path);
    this.path = undefined;
  }
}

/** Also for that of a service that was killed. */
export function removeSocket(path: string | undefined): void {
  if (!path || !basename(dirname(path)).startsWith(FOLDER_PREFIX)) return;
  try {
    fs.rmSync(path, { force: true });
    fs.rmdirSync(dirname(path));
  } catch {
    // It has gone already.
  }
}
