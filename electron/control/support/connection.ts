import type {
  ConnectionStatus,
  ConnectionWish,
  Diagnosis,
  Disconnection,
  FoundClient,
  Uninstallation,
} from '../../../shared/api/connection.ts';
import type { ClientId } from '../../../shared/clients.ts';

/** What the connection's routes ask of the service, which is the only part that can start or stop one. */
export interface Connection {
  clients(): Promise<FoundClient[]>;
  status(wish?: ConnectionWish): Promise<ConnectionStatus>;
  connect(wish?: ConnectionWish): Promise<ConnectionStatus>;
  disconnect(client?: ClientId): Promise<Disconnection>;
  diagnose(client?: ClientId): Promise<Diagnosis>;
  uninstall(): Promise<Uninstallation>;
}
