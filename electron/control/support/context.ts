import type { ServiceStatus } from '../../../shared/api/overview.ts';
import type { Strategy } from '../../../shared/strategies.ts';
import type { AccountingContext } from '../../accounting/context.ts';
import type { Engine } from '../../core/engine/ports.ts';
import type { Events } from './events.ts';
import type { Connection } from './connection.ts';

/** What a file in routes/ is given. Each exports one function from this to its handlers. */
export interface ControlContext extends AccountingContext {
  events: Events;
  status(this: void): ServiceStatus;
  engine: Pick<Engine, 'inspect' | 'textOf'>;
  connection: Connection;
  env: NodeJS.ProcessEnv;
}

/** All that the routes which only steer need, so that a command can run them with no service. */
export interface SteeringContext extends Pick<ControlContext, 'store' | 'events' | 'now' | 'stopping'> {
  /** The default from `serve --strategy`. It lasts until the user chooses another. */
  serve: { strategy: Strategy | null };
  /** Absent with no service. */
  status?: ControlContext['status'];
  /** Settles once what is now too old has been deleted. */
  retentionChanged(this: void): Promise<void>;
}
