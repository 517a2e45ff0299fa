// Recorded calls, each with the job that it did. A setting moves a call only if that setting is what gave the call its
// model or effort: one that a flag or a subagent's own definition decided stays as it was.
import { baseModelId } from '../../../core/cost/prices.ts';
import { asEffort } from '../../../core/predictor/effort-steps.ts';
import { effortAt } from '../../../core/use/traits.ts';
import { isMain, startOf, turnsOf, type UsedCall, type UsedConversation } from '../../../core/use/use.ts';
import { GENERAL_AGENT } from '../preamble.ts';
import { type Job, type Route, routeOf, WAYS } from './routing.ts';
import { remembered, type Setup, type Setups } from './setup.ts';

/** The calls of one conversation that had one route. */
export interface Stretch {
  conversation: UsedConversation;
  /** Its session's: a subagent may work in another folder. */
  project: string | null;
  calls: UsedCall[];
  route: Route;
  job: Job;
  /** What started a subagent. */
  parent?: Stretch;
  /** False where the settings would have given another effort. */
  hasSetEffort: boolean;
  /** The settings no longer give its model, and no session has used that model since they changed. */
  isGivenUp: boolean;
}

export interface History {
  stretches: readonly Stretch[];
  /** The routes of the newest sessions' turns, where those began under the present choice of model and effort. */
  habits: readonly Route[];
  projectOf(conversation: UsedConversation): string | null;
}

export const LATEST_SESSIONS = 5;

/** `recent` is newest first. */
export function readHistory(recent: readonly UsedConversation[], setups: Setups): History {
  const sessions = Map.groupBy(recent, ({ sessionId }) => sessionId);
  const relativesOf = ({ sessionId }: UsedConversation): UsedConversation[] => sessions.get(sessionId) ?? [];
  const projectOf = (each: UsedConversation): string | null => (relativesOf(each).find(isMain) ?? each).project;
  const habits = recent
    .filter((each) => isMain(each) && startOf(each) >= chosenAt(setups(each.project)))
    .slice(0, LATEST_SESSIONS)
    .flatMap((each) => byRoute(each, turnsOf(each)).map(({ route }) => route));

  const launchOf = remembered((child: UsedConversation) => {
    const isChild = ({ conversationId }: { conversationId: string }): boolean =>
      conversationId === child.conversationId;
    const earlier = relativesOf(child).filter((other) => startOf(other) < startOf(child));
    const launcher = earlier.find(({ launches }) => launches.some(isChild)) ?? earlier.find(isMain);
    const launch = launcher?.launches.find(isChild);
    const turn = launcher && turnsOf(launcher).findLast(({ at }) => at <= startOf(child));
    return {
      agentType: launch?.agentType ?? child.agentType ?? GENERAL_AGENT,
      asked: launch?.model ?? null,
      parent: turn && stretchesOf(launcher).find(({ calls }) => calls.includes(turn)),
    };
  });

  const stretchesOf: (conversation: UsedConversation) => Stretch[] = remembered((conversation) => {
    const project = projectOf(conversation);
    const setup = setups(project);
    const launch = isMain(conversation) ? undefined : launchOf(conversation);
    const parent = launch?.parent;
    const jobs = launch ? subagentJobs(launch, setup) : WAYS.map((way): Job => ({ kind: 'main', way }));
    return byRoute(conversation, conversation.calls).map(({ route, calls }) => {
      const { model } = route;
      const known = jobs.find((job) => routeOf(job, setup).model === model);
      const job = known ?? { kind: 'named', model, agentType: launch?.agentType ?? null };
      const isGivenUp = parent ? parent.isGivenUp : !known && !habits.some((habit) => habit.model === model);
      const hasSetEffort = routeOf(job, setup).effort === route.effort;
      return { conversation, project, calls, route, job, parent, hasSetEffort, isGivenUp };
    });
  });

  return { stretches: recent.flatMap(stretchesOf), habits, projectOf };
}

/** The route that these calls would have had under another setup. */
export function routeUnder(stretch: Stretch, setups: Setups): Route {
  const { job, parent, project, route } = stretch;
  if (stretch.isGivenUp) return route;
  const moved = job.kind === 'subagent' && parent ? { ...job, parent: routeUnder(parent, setups).model } : job;
  const { model, effort } = routeOf(moved, setups(project));
  return { model, effort: stretch.hasSetEffort ? effort : route.effort };
}

/** None for a kind whose definition cannot be seen, such as a plugin's: it may name any model. */
function subagentJobs(launch: { agentType: string; asked: string | null; parent?: Stretch }, setup: Setup): Job[] {
  const { agentType, asked, parent } = launch;
  if (!parent || (asked === null && !setup.agents.has(agentType))) return [];
  return [{ kind: 'subagent', agentType, asked, parent: parent.route.model }];
}

function byRoute(conversation: UsedConversation, calls: readonly UsedCall[]): { route: Route; calls: UsedCall[] }[] {
  const groups = Map.groupBy(calls, ({ model, at }) => `${model} ${effortAt(conversation, at)}`);
  return [...groups.values()].map((own) => {
    const [{ model, at }] = own as [UsedCall];
    return { route: { model: baseModelId(model), effort: asEffort(effortAt(conversation, at)) ?? null }, calls: own };
  });
}

/** When a file that chooses the main model or the effort was last saved. */
function chosenAt({ levels }: Setup): number {
  const choosing = /"(model|effortLevel|ANTHROPIC_\w*MODEL|CLAUDE_CODE_EFFORT_LEVEL)"\s*:/;
  return Math.max(0, ...levels.filter(({ text }) => choosing.test(text)).map(({ savedAt }) => savedAt));
}
