import type { Topic } from '../../shared/api/events.ts';
import type { Store } from '../store/store.ts';

/** What the service gives to the parts that keep the ledger. */
export interface AccountingContext {
  store: Store;
  /** Tells open pages what to fetch again. */
  events: { publish(topic: Topic, sessionId?: string): void; publishAll(): void };
  now(this: void): number;
  status(this: void): { activeCalls: number };
  /** Aborts when the service stops: long work must end with it. */
  stopping: AbortSignal;
  /** For whatever holds sessions' data in memory: called once theirs, or with no ids everyone's, has been deleted. */
  onErase(this: void, listener: (sessionIds?: readonly string[]) => void): void;
}
