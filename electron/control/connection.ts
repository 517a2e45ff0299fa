import type { ConnectionStatus, Diagnosis, Disconnection, Uninstallation } from '../../shared/api/connection.ts';
import type { ConnectOptions } from '../clients/claude/settings/proposal.ts';

/** Connecting starts and stops services, which the control API knows nothing of, so the service hands it these. */
export interface Connection {
  status(): Promise<ConnectionStatus>;
  connect(options?: ConnectOptions): Promise<ConnectionStatus>;
  disconnect(): Promise<Disconnection>;
  diagnose(): Promise<Diagnosis>;
  uninstall(): Promise<Uninstallation>;
}
