// What caps need of the client that carries them out.
import type { z } from 'zod';
import type { Carrier } from '../../../shared/api/caps.ts';
import type { Caps, Demand, Lift } from '../../../shared/caps.ts';
import type { ClientId } from '../../../shared/clients.ts';
import type { FreeLaunch, Ruling } from '../../core/caps/decide.ts';

export interface CapsPlace {
  env: Record<string, string | undefined>;
  cwd: string;
  dataDir: string;
}

export interface Asker {
  sessionId: string;
  conversationId: string;
  folder: string;
  /** The provider's id for the account that the client is logged in to. It counts until the session has made a call. */
  account: string | undefined;
}

export interface TurnRequest extends Demand {
  /** The user typed what begins it. Any other turn belongs to the prompt before. */
  isTyped: boolean;
  /** The client is set to send every effort in the way that costs the cache. */
  effortCostsCache: boolean;
  /** For a subagent's first turn. A fork starts from its parent's cache. */
  launch?: Ruling & { agentType: string; isFork: boolean; askedModel?: string };
}

export type CapQuestion = { asker: Asker } & (
  | { type: 'spawn'; launch: FreeLaunch | undefined }
  | ({ type: 'turn' } & TurnRequest)
  | { type: 'end'; failedEdits: number; isInterrupted: boolean; wasAnswered: boolean }
  | { type: 'lift'; lift: Lift | null }
);

export interface CapSupport {
  client: ClientId;
  /** Lowest first. */
  choices: { effort: string[]; model: string[] };
  /** What to offer when a limit is running out: the first that would make a difference, or else the last. */
  offers: readonly { caps: Partial<Caps>; caveat?: string }[];
  /** What the user should know of these caps, a sentence each. */
  notesOn(caps: Caps): string[];
  /** False where a new effort makes the provider write the conversation's cache again. */
  keepsCacheAcrossEfforts(model: string): boolean;
  /** The cap that governs the model of a kind of subagent, if any does. */
  modelCapOf(agentType: string): FreeLaunch['cap'] | undefined;
  /** The model that a family's name stands for. */
  modelOf(family: string): string;
  /** With no `version` of the client, all but that is checked. */
  carrier(place: CapsPlace, caps: Caps, version?: string): Carrier;
  installedVersion(env: CapsPlace['env']): Promise<string | undefined>;
  loadCarrier(place: CapsPlace): Promise<void>;
  /** Reads what the mod sends. It gives undefined for a session that the user has disconnected. */
  questionSchema(dataDir: string): z.ZodType<CapQuestion | undefined>;
}
