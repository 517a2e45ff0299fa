// What a client gives the report on advice. The client knows its models and settings, and says what a change would have
// done to each call. The report prices that, ranks it and words the figures.
import type { Advice, AdviceChange, AdviceId, AppliedAdvice } from '../../../shared/api/advice.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import type { EstimatedCall } from '../../core/use/estimates.ts';
import type { UsedCall, UsedConversation } from '../../core/use/use.ts';
import type { Entry } from '../../edits/format.ts';

type Environment = Record<string, string | undefined>;

/** Whose settings are read, and which of them a change goes into. */
export interface Scope {
  env: Environment;
  /** Null for the user's own settings. */
  project: string | null;
  /** Folders that may not be looked into, unless one is the project. */
  closedFolders: readonly string[];
}

export interface Work {
  /** Newest first. */
  recent: readonly UsedConversation[];
  /** In all the work that is on record, however old. */
  toolsCalled: ReadonlySet<string>;
  costs: CostModel;
}

/** `recorded` is the call as it was made, and `call` the same after other advice, so that what overlaps counts once. */
export type CallChange = (call: EstimatedCall, recorded: UsedCall, conversation: UsedConversation) => EstimatedCall;

/** A change to the settings states no saving of its own: the saving is worked out from its entries. */
export type Remedy = { kind: 'settings'; entries: Entry[] } | { kind: 'by-hand'; steps: string; change: CallChange };

export interface Finding extends Pick<Advice, 'id' | 'title' | 'assumes' | 'evidence' | 'givesUp'> {
  remedy: Remedy;
}

export interface PreviewedAdvice {
  shown: AdviceChange;
  /** Writes exactly what was shown. Refuses if the settings have changed so that it would do something else. */
  apply(dataDir: string, at: number): Promise<void>;
}

/** One look at the settings and the work. */
export interface Review {
  /** Each is looked for only when it is asked for, so that the caller can pause between them. */
  findings(): Iterable<Finding>;
  /** How a conversation's calls would have gone with all of these taken. The same array where nothing changes. */
  callsAfter(findings: readonly Finding[]): (conversation: UsedConversation) => readonly EstimatedCall[];
  preview(finding: Finding): PreviewedAdvice;
  /** Settings that the client passes over. */
  warnings: { path: string; reason: string }[];
}

export interface Adviser {
  /** The pieces that it can give. No two clients share one. */
  ids: readonly AdviceId[];
  review(scope: Scope, work: Work): Review;
  /** `workIn` gives a project's recent conversations, or with null everyone's. */
  applied(scope: Scope, workIn: (project: string | null) => Work['recent'], costs: CostModel): AppliedAdvice[];
  /** `elsewhere` has the other scopes in which that advice is applied. */
  undo(
    env: Environment,
    id: AdviceId,
    project: string | null,
  ): Promise<{ wasApplied: boolean; settingsPath: string; elsewhere: (string | null)[] }>;
  /** Tells of changes to the settings and to the transcripts, until the returned function is called. */
  watch(env: Environment, onChange: (what: 'settings' | 'work') => void): () => void;
}
