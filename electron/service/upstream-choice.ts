import { DEFAULT_CLIENT } from '../../shared/clients.ts';
import { z } from 'zod';
import { readRoute } from '../instance/route.ts';
import { readSettings, updateSettings } from '../store/settings.ts';
import type { Store } from '../store/store.ts';
import { dataPaths } from '../install/data-folder.ts';
import { readStored, writeStored } from '../base/files.ts';
import { DEFAULT_UPSTREAM } from '../install/addresses.ts';

const copySchema = z.object({ version: z.literal(1), upstream: z.string().nullable() });

/**
 * Where calls go: the flag, then the setting, then the gateway that `connect` displaced, then Anthropic. The setting is
 * copied to a file, or a lost database would send a gateway's credentials to Anthropic.
 */
export class UpstreamChoice {
  readonly #store: Store;
  readonly #copyPath: string;
  readonly #flag: string | undefined;
  /** The flag of the service taken over. It holds until the user chooses again. */
  #inherited: string | undefined;
  #setting: string | null;
  #gateway: string | null = null;
  #isRestoring = false;

  constructor(store: Store, flag: string | undefined, inherited: string | undefined) {
    this.#store = store;
    this.#copyPath = dataPaths(store.dataDir).upstreamFile;
    this.#flag = flag;
    this.#setting = readStored(this.#copyPath, copySchema)?.upstream ?? null;
    this.#followRoute();
    this.#inherited = inherited;
  }

  /** The setting has no effect. */
  get isFixed(): boolean {
    return this.#flag !== undefined;
  }

  current(): string {
    if (this.#flag) return this.#flag;
    this.follow();
    this.#followRoute();
    return this.#inherited ?? this.#setting ?? this.#gateway ?? DEFAULT_UPSTREAM;
  }

  /** What no stored choice would tell the next service. */
  override(): string | undefined {
    return this.#flag ?? this.#inherited;
  }

  /** Takes in a change of the setting. */
  follow(): void {
    try {
      this.#store.assertOpen();
      const { upstream } = this.#store.read(readSettings);
      if (upstream === this.#setting || this.#isRestoring) return;
      this.#setting = upstream;
      this.#inherited = undefined;
      writeStored(this.#copyPath, { version: 1, upstream });
    } catch {
      // The store reports its own faults, and the last known choice stands.
    }
  }

  /** Puts the setting into a database that has had to begin again. */
  restore(): void {
    const upstream = this.#setting;
    if (!upstream) return;
    this.#isRestoring = true;
    this.#store.writeOrDefer((db) => {
      updateSettings(db, { upstream });
      this.#isRestoring = false;
    });
  }

  /** A disconnect removes the route, and the clients that still call then need the same gateway. */
  #followRoute(): void {
    const route = readRoute(this.#store.dataDir, DEFAULT_CLIENT);
    if (route) this.#gateway = route.gateway;
  }
}
