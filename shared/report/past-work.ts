// A report on past work is told one client at a time, since each is paid for in its own way.
import type { Currency } from '../plan.ts';
import type { Analysis, AnalyzedStrategy } from '../api/analysis.ts';
import { type ClientId, DEFAULT_CLIENT } from '../clients.ts';

export interface ClientAnalysis extends Analysis {
  client: ClientId;
  takesMod: boolean;
}

/** Dearest first. A report that an earlier release stored names no client. */
export function byClient(analysis: Analysis): [ClientAnalysis, ...ClientAnalysis[]] {
  const [first = { client: DEFAULT_CLIENT, takesMod: true }, ...others] = analysis.clients;
  const narrowed = (part: Pick<ClientAnalysis, 'client' | 'takesMod'>): ClientAnalysis => {
    const isOwn = ({ client }: { client: ClientId }): boolean => client === part.client;
    return {
      ...analysis,
      ...part,
      projects: analysis.projects.filter(isOwn),
      sessions: analysis.sessions.filter(isOwn),
    };
  };
  return [narrowed(first), ...others.map(narrowed)];
}

/** Undefined where its clients are paid for in different ways. */
export function commonCurrency(analysis: Analysis): Currency | undefined {
  const [{ currency }, ...others] = byClient(analysis);
  return others.every((other) => other.currency === currency) ? currency : undefined;
}

/** The ways of sending for which it has a saving. */
export function waysIn({ takesMod, strategies }: ClientAnalysis): (AnalyzedStrategy | 'mod')[] {
  return strategies.includes('auto') && takesMod ? [...strategies, 'mod'] : strategies;
}
