// Seeded sessions in which the user, the client and the service each do whatever they can, in any order.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { answer, bash, edit, read, together, write } from '../../electron/lab/mock/steps.ts';
import { failed } from '../../electron/lab/mock/workspace.ts';
import { STRATEGIES } from '../../shared/strategies.ts';
import { noisyBuild, source, sources } from '../support/chores.ts';
import { fuzzRuns } from '../support/fuzz.ts';
import { extendsRequest, fileAsShown, textIn, wrongRowsIn } from '../support/shown.ts';
import { MODELS, type Stage, startStage } from '../support/stage.ts';

const FILES = { ...sources('small', 3, 300), ...sources('large', 5, 5000) };
const PATHS = Object.keys(FILES).map((name) => `/work/app/${name}`);
const MOVES_PER_SESSION = 70;
const NOTICE = 'Consider keeping a list of your tasks, should that help with the work in hand. '.repeat(4);

const SHELL = {
  make: () => ({ content: noisyBuild() }),
  './deploy': () => ({ content: source('deploy', 1500) }),
  './smile': () => failed(`Exit code 1\nx${'🙂'.repeat(900)}`),
  './silent': () => ({ content: '' }),
  './screenshot': () => ({ content: [{ type: 'image', source: { type: 'base64', data: 'iVBORw0KGgo=' } }] }),
  python: () => failed('Exit code 127\npython: command not found'),
};

class Session {
  /** What the user has typed on the present branch. */
  said: string[] = [];
  /** The last request of the present branch that the API accepted. */
  previous = undefined;
  bookmark = undefined;
  count = 0;
  client: ScriptedClient;
  stage: Stage;

  constructor(stage: Stage, model: string) {
    this.stage = stage;
    this.client = stage.client({ model, files: FILES, tools: { Bash: ({ command }) => SHELL[command]() } });
  }

  words() {
    this.said.push(`Words number ${++this.count}.`);
    return this.said.at(-1);
  }

  /** One call, which the model answers with `reply`. */
  async play(reply) {
    const { client, stage } = this;
    const last = client.messages.at(-1);
    if (!last || last.role === 'assistant' || client.messages.length === 1) client.type(this.words());
    const onDisk = new Map(client.files);
    stage.book.cue([reply]);
    await client.step();

    const body = stage.last();
    const { action } = stage.ledger.at(-1).decision;
    if (this.previous && action !== 'cut' && action !== 'restore') {
      expect(extendsRequest(this.previous, body), 'extends the last request').toBe(true);
    }
    this.previous = body;
    const [written, shown] = [client.sent.at(-1), textIn(body)];
    expect(this.said.filter((words) => written.includes(words) && !shown.includes(words))).toEqual([]);
    expect(shown.match(/Words number \d+\./g).filter((words) => !written.includes(words))).toEqual([]);
    for (const path of PATHS) {
      expect([undefined, onDisk.get(path)], path).toContain(fileAsShown(body, path));
      expect(wrongRowsIn(body, path, onDisk.get(path)) ?? [], path).toEqual([]);
    }
  }

  async endTurn() {
    await this.play(answer('Finished.'));
  }
}

type Move = (session: Session, pick: <T>(choices: readonly T[]) => T) => unknown;

const WORK: Record<string, Move> = {
  read: (session, pick) => session.play(read(pick(PATHS))),
  readRange: (session, pick) => session.play(read(pick(PATHS), { offset: pick([2, 5, 9]), limit: 6 })),
  readTwo: (session, pick) => session.play({ ...together(read(pick(PATHS)), read(PATHS[5])), text: 'Both.' }),
  edit: (session, pick) => session.play(edit(pick(PATHS), 'const v3 ', `/* ${++session.count} */\nconst v3 `)),
  failedEdit: (session, pick) => session.play(edit(pick(PATHS), 'not there', 'x')),
  write: (session, pick) => session.play(write(pick(PATHS), source(`written${++session.count}`, 800))),
  command: (session, pick) => session.play({ ...bash(pick(Object.keys(SHELL))), thinking: pick([0, 500]) }),
  answer: (session) => session.endTurn(),
};

const EVENTS: Record<string, Move> = {
  notice: ({ client }) => client.notify(NOTICE),
  interject: (session) => session.client.interject(session.words()),
  takeBreak: ({ stage }) => stage.takeBreak(),
  restart: ({ stage }) => stage.restart(),
  strategy: ({ stage }, pick) => stage.configure({ strategy: pick(STRATEGIES) }),
  settings: ({ stage }, pick) => stage.configure({ neverFold: pick([[], ['Bash']]), ceiling: pick([20_000, 40_000]) }),
  async outage(session) {
    await session.play(read(PATHS[0]));
    session.stage.api.inject({ kind: 'status', status: 529 });
    await expect(session.client.step()).rejects.toMatchObject({ status: 529 });
    session.previous = undefined;
  },
  async interrupt(session) {
    await EVENTS.outage(session, undefined);
    const { messages } = session.client;
    const afterResult = messages.findLastIndex(({ role }) => role === 'user') + 1;
    messages.splice(afterResult, 0, { role: 'user', content: session.words() });
  },
  model(session, pick) {
    const { options } = session.client;
    if (options.model !== MODELS[1]) options.model = pick([MODELS[0], 'claude-sonnet-5-6']);
    session.previous = undefined;
  },
  lifetime: ({ client }, pick) => void (client.options.lifetime = pick(['5m', '1h'])),
  autoMode: ({ client }, pick) =>
    void (client.options.fields = pick([{}, { safeguards: [{ type: 'dangerous_tool_use' }] }])),
  async sideQuestion(session) {
    await session.endTurn();
    await session.client.sideQuestion('How is it going?');
  },
  async compact(session) {
    await session.endTurn();
    await session.client.compact();
    Object.assign(session, { previous: undefined, bookmark: undefined });
  },
  async bookmark(session) {
    await session.endTurn();
    session.bookmark = { messages: structuredClone(session.client.messages), files: new Map(session.client.files) };
  },
  rewind(session) {
    if (!session.bookmark) return;
    session.client.messages = structuredClone(session.bookmark.messages);
    for (const [path, text] of session.bookmark.files) session.client.files.set(path, text);
    session.previous = undefined;
  },
  async fork(session) {
    await session.endTurn();
    session.client = session.client.branch();
  },
};

const weighted = (moves, weight) => ({ arbitrary: fc.constantFrom(...Object.keys(moves)), weight });
const moveArbitrary = fc.tuple(fc.oneof(weighted(WORK, 5), weighted(EVENTS, 2)), fc.noBias(fc.nat()));
const seeds = Array.from({ length: fuzzRuns(6) }, (_, index) => index + 1);

test.each(seeds)(
  'random session %i is never refused, loses no word of the user and shows no wrong file',
  async (seed) => {
    const stage = await startStage({ settings: { strategy: STRATEGIES[seed % 3], ceiling: 20_000 } });
    const session = new Session(stage, seed % 4 === 0 ? MODELS[1] : MODELS[0]);
    const played = [];

    for (const [name, dice] of await fc.sample(fc.noBias(moveArbitrary), { seed, numRuns: MOVES_PER_SESSION })) {
      played.push(name);
      try {
        await { ...WORK, ...EVENTS }[name](session, (choices) => choices[dice % choices.length]);
        expect([stage.api.refusals(), stage.incidents.filter(({ kind }) => kind !== 'upstream')]).toEqual([[], []]);
      } catch (error) {
        throw new Error(`After ${played.join(' ')}`, { cause: error });
      }
    }
  },
);
