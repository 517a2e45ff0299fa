// The only way by which the rest of Plateau reaches a client's folder. Lint enforces that.
// Importing this loads every client, so the status line, which must start at once, does not.
import { claudeMod } from './claude/mod/caller/index.ts';
import type { Mod } from './interfaces/mod.ts';
import { codexAdviser } from './codex/advice/adviser.ts';
import { codexTranscripts } from './codex/transcripts/index.ts';
import { claudeTranscripts } from './claude/transcripts/index.ts';
import type { Transcripts } from './interfaces/transcripts.ts';
import { claudeCaps } from './claude/caps/support.ts';
import type { CapSupport } from './interfaces/caps.ts';
import type { ClientId } from '../../shared/clients.ts';
import type { TokenWeights } from '../../shared/plan.ts';
import { claudeAdviser } from './claude/advice/adviser.ts';
import { CLAUDE_PLAN_WEIGHTS } from './claude/plan.ts';
import { claudeProvider } from './claude/provider/index.ts';
import { claudeConnector } from './claude/connection/connector.ts';
import { codexConnector } from './codex/connection/connector.ts';
import { createTranscriptFinder } from './claude/settings/session-folder.ts';
import type { Connector, Environment } from './interfaces/connector.ts';
import { CODEX_PLAN_WEIGHTS } from './codex/plan.ts';
import { codexProvider } from './codex/provider.ts';
import type { Provider } from './interfaces/provider.ts';
import type { Adviser } from './interfaces/adviser.ts';

/** All that is particular to one client. Each part's interface is in `interfaces/`. */
export interface ClientEntry {
  id: ClientId;
  provider: Provider;
  connector: Connector;
  /** How its plans weigh tokens, until an account's own meters say more. */
  startingWeights: Readonly<TokenWeights>;
  adviser: Adviser;
  /** For a client whose agents may read a folder beside their session's transcript, where Plateau then saves results. */
  createTranscriptFinder?(env: Environment, dataDir: string): (sessionId: string) => string | undefined;
  transcripts: Transcripts;
}

export const CLIENTS: Readonly<Record<ClientId, ClientEntry>> = {
  claude: {
    id: 'claude',
    provider: claudeProvider,
    connector: claudeConnector,
    startingWeights: CLAUDE_PLAN_WEIGHTS,
    adviser: claudeAdviser,
    createTranscriptFinder,
    transcripts: claudeTranscripts,
  },
  codex: {
    id: 'codex',
    provider: codexProvider,
    connector: codexConnector,
    startingWeights: CODEX_PLAN_WEIGHTS,
    adviser: codexAdviser,
    transcripts: codexTranscripts,
  },
};

export const ALL_CLIENTS: readonly ClientEntry[] = Object.values(CLIENTS);

/** Only Claude Code lets a mod lower a turn's effort and choose a subagent's model. */
export const CAP_SUPPORT: CapSupport = claudeCaps;
/** Only Claude Code can run a mod. */
export const MOD: Mod = claudeMod;
