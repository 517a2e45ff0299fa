// A user may have a configuration folder for each account. Those of one client share its route: one port, one upstream.
import type { ClientId } from '../../../shared/clients.ts';
import { UserError } from '../../base/user-error.ts';
import { whileLocked } from '../../edits/lock.ts';
import { dataPaths } from '../../install/data-folder.ts';
import { readRoute, type Route, writeRoute } from '../../instance/route.ts';

export type Destination = Pick<Route, 'port' | 'gateway'>;

/** Hold the data folder's `connectLock` for `join` and `follow`. */
export class Routes {
  readonly #client: ClientId;
  readonly #destinationOf: (dataDir: string, configDir: string) => Destination | undefined;

  /** `destinationOf` says where a folder's record sends its calls, if it is connected to that data folder's proxy. */
  constructor(client: ClientId, destinationOf: (dataDir: string, configDir: string) => Destination | undefined) {
    this.#client = client;
    this.#destinationOf = destinationOf;
  }

  read(dataDir: string): Route | undefined {
    return readRoute(dataDir, this.#client);
  }

  join(dataDir: string, configDir: string, { port, gateway }: Destination): void {
    writeRoute(dataDir, this.#client, { port, gateway, configDirs: [...this.#others(dataDir, configDir), configDir] });
  }

  /** Makes the route agree with what the folder's record says. */
  follow(dataDir: string, configDir: string): void {
    const destination = this.#destinationOf(dataDir, configDir);
    if (destination) return this.join(dataDir, configDir, destination);
    const route = this.read(dataDir);
    if (route) writeRoute(dataDir, this.#client, { ...route, configDirs: this.#others(dataDir, configDir) });
  }

  /** For a folder that is no longer connected here. It takes the lock itself. */
  async leave(dataDir: string, configDir: string): Promise<void> {
    if (!this.read(dataDir)?.configDirs.includes(configDir)) return;
    await whileLocked(dataPaths(dataDir).connectLock, () => this.follow(dataDir, configDir));
  }

  /** One account's key must never be sent to another's gateway. */
  checkSharing(dataDir: string, configDir: string, { port, gateway }: Destination): void {
    const route = this.read(dataDir);
    const [other] = this.#others(dataDir, configDir);
    if (!other || (route?.port === port && route.gateway === gateway)) return;
    throw new UserError(
      `${other} is connected to this data folder with another port or upstream. Disconnect it, or give this connection its own --data-dir.`,
    );
  }

  #others(dataDir: string, configDir: string): string[] {
    const folders = this.read(dataDir)?.configDirs ?? [];
    return folders.filter((folder) => folder !== configDir && this.#destinationOf(dataDir, folder));
  }
}
