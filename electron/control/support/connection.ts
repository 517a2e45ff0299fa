import type { ConnectionStatus, Diagnosis, Disconnection, Uninstallation } from '../../../shared/api/connection.ts';
import type { WayIn } from '../../../shared/ways-in.ts';

/** What the connection's routes ask of the service, which is the only part that can start or stop one. */
export interface Connection {
  status(options?: { statusLine?: boolean; via?: WayIn }): Promise<ConnectionStatus>;
  connect(options?: { statusLine?: boolean; via?: WayIn }): Promise<ConnectionStatus>;
  disconnect(): Promise<Disconnection>;
  diagnose(): Promise<Diagnosis>;
  uninstall(): Promise<Uninstallation>;
}
