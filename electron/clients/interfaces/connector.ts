// How a client is sent through Plateau: for every session by its settings, or for one by its command line.
import type { IncomingHttpHeaders } from 'node:http';
import type { Check, ConnectionStatus, Disconnection, Presence } from '../../../shared/api/connection.ts';
import type { Prediction } from '../../../shared/api/prediction.ts';
import type { WayIn } from '../../../shared/ways-in.ts';
import type { ServiceInfo } from '../../instance/discovery.ts';

export type Environment = Record<string, string | undefined>;

/** Where a client would start, and the Plateau that it would use. */
export interface ClientContext {
  env: Environment;
  cwd: string;
  dataDir: string;
}

export interface ConnectOptions {
  /** By default the way that is connected, or else the proxy. */
  via?: WayIn;
  /** Loads the mod as well as the proxy. By default, where it is loaded now or a cap is set. */
  modBesideProxy?: boolean;
  port?: number;
  /** In place of the gateway that the settings or the environment name. */
  upstream?: string;
  /** By default, what the user chose last, or else yes. Their own status line always stays. */
  statusLine?: boolean;
}

export interface LaunchOptions {
  via: WayIn;
  port?: number;
  upstream?: string;
}

/** A session of `plateau run` that is ready to start. */
export interface PreparedRun {
  service: ServiceInfo;
  /** Brings a service back on the same ports, after this one has died. */
  restart(this: void): Promise<unknown>;
  /** Calls `start` with the client's arguments, which are valid until it has ended, and any variables to add. */
  withArguments(start: (args: string[], variables?: Environment) => Promise<number>): Promise<number>;
}

export interface Picker {
  /** For when the arguments hold no task. Undefined where nobody is there to ask. */
  askForTask(): Promise<string | undefined>;
  /** Forecasts the task as a session's first prompt, and shows that. */
  forecast(task: string): Promise<Prediction>;
}

/** What one of the doctor's checks has found. */
export type Verdict = Omit<Check, 'id' | 'client'>;

/** The doctor's checks that are the same for every client, which the service lends to each. */
export interface ServiceChecks {
  port(status: ConnectionStatus): Promise<Verdict>;
  /** Sends an empty request, with no credential, to `path` under `url`. */
  upstream(url: string, path: string): Promise<Verdict>;
  database(): Promise<Verdict>;
}

/** What `removeAll` has taken out of the user's files. */
export interface Removal {
  disconnections: Disconnection[];
  /** The files that held applied advice. */
  adviceUndone: string[];
}

/** Unless it says otherwise, a method concerns the configuration folder that the context's environment names. */
export interface Connector {
  /** Whether a session that is open takes up a changed address. */
  movesOpenSessions: boolean;
  /** It reads files, and starts no program. */
  presence(context: Omit<ClientContext, 'dataDir'>): Presence;
  /** The data folder of the Plateau that the client is connected to. */
  connectedTo(env: Environment): string | undefined;
  /** The connection as it stands, and what connecting with these options would change. */
  status(context: ClientContext, options?: ConnectOptions): Promise<ConnectionStatus>;
  /** Starts the service, then edits the settings. Run again, it repairs the connection. */
  connect(context: ClientContext, options?: ConnectOptions): Promise<void>;
  /** Restores the settings. The service runs on. */
  disconnect(context: ClientContext): Promise<Disconnection>;
  /** For uninstalling: undoes every edit of this data folder's Plateau, in every configuration folder. */
  removeAll(context: ClientContext): Promise<Removal>;
  /** For a service that starts: points the hooks of every connected folder at this copy of Plateau. */
  refresh(context: ClientContext, onFault: (error: unknown) => void): Promise<void>;
  /** For the client's hook: starts the service, and changes no settings. Gives what the hook is to print. */
  revive(context: ClientContext, via: WayIn | undefined): Promise<{ isUp: boolean; output?: string }>;
  /** Whether a session that started now, in any configuration folder, would come to this folder's proxy. */
  isRouted(dataDir: string): boolean;
  /** For a client whose open sessions keep Plateau's address: how many would fail if this folder's service ended. */
  strandedSessions?(dataDir: string): Promise<number>;
  /** Why a call with these headers must not go to the provider's own address. It has to be quick. */
  refusalOfCall?(headers: IncomingHttpHeaders, dataDir: string): string | undefined;
  /** Only for a client that takes a mod. */
  mod?: {
    isLoaded(dataDir: string): boolean;
    /** Why it would stay idle. This also asks the client for its version, which `status` does not. */
    obstacle(context: ClientContext): Promise<string | undefined>;
  };
  launch(args: readonly string[], runId: string, context: ClientContext, options: LaunchOptions): Promise<PreparedRun>;
  /** For `run --pick`: the same arguments, with the model and effort that a forecast recommends. */
  pickModel?(this: void, args: readonly string[], picker: Picker): Promise<string[]>;
  /** It starts no service, and contacts nothing but Plateau's port and the upstream. */
  diagnose(context: ClientContext, checks: ServiceChecks): Promise<Omit<Check, 'client'>[]>;
  /** Where the client finds its proxy and certificate variables, strongest first. */
  variableSources(env: Environment): Environment[];
}
