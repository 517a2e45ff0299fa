import { existsSync } from 'node:fs';
import { type Lock, tryLock } from '../store/lock.ts';
import { type ServiceFile, writeServiceFile } from '../instance/discovery.ts';
import { createDataDir, dataPaths } from '../install/data-folder.ts';

/** A service's hold on its data folder: the lock, and the file by which others find it. */
export class Registration {
  readonly #dataDir: string;
  readonly #file: ServiceFile;
  #lock: Lock | undefined;
  #isAnnounced = false;
  #hasLeft = false;

  constructor(dataDir: string, lock: Lock | undefined, file: ServiceFile) {
    this.#dataDir = dataDir;
    this.#lock = lock;
    this.#file = file;
  }

  get isFindable(): boolean {
    return existsSync(dataPaths(this.#dataDir).serviceFile);
  }

  /** Announces the service, and does so again after the folder has been deleted or was unwritable. */
  renew(): void {
    if (this.#hasLeft || (this.#isAnnounced && this.isFindable)) return;
    try {
      createDataDir(this.#dataDir);
      if (!this.#lock?.isInPlace()) {
        this.#lock?.release();
        this.#lock = tryLock(dataPaths(this.#dataDir).lock);
      }
      if (this.#lock) writeServiceFile(this.#dataDir, this.#file);
      this.#isAnnounced = true;
    } catch {
      // The store meets the same fault, and tells the user.
    }
  }

  leave(): void {
    this.#hasLeft = true;
    this.#lock?.release();
  }
}
