import { expect, test } from 'vitest';
import { seededSession } from './seeded-session.ts';

const sessionFor = (seed) => seededSession({ seed, project: '/work/app' });

test('a seed always gives the same session, and another seed a different one', () => {
  expect(sessionFor(1)).toEqual(sessionFor(1));
  expect(sessionFor(1).turns).not.toEqual(sessionFor(2).turns);
});

test.each([0, 1, 2, 3])('session %i has parallel calls, failures, a skill and every kind of subagent', (seed) => {
  const { turns, files } = sessionFor(seed);
  const replies = turns.flatMap(({ steps }) => steps.map(({ calls }) => calls));
  const calls = replies.flat();
  const absent = calls.filter(
    ({ name, input }) => name === 'Read' && !files[input.file_path.slice('/work/app/'.length)],
  );

  expect(Math.max(...replies.map(({ length }) => length))).toBeGreaterThanOrEqual(4);
  expect(new Set(calls.map(({ name }) => name))).toEqual(new Set(['Read', 'Edit', 'Write', 'Bash', 'Skill', 'Agent']));
  expect(absent).toHaveLength(1);
  expect(calls.filter(({ input }) => input.run_in_background)).toHaveLength(2);
  expect(turns.flatMap(({ subagents }) => subagents).filter(({ isLate }) => !isLate)).toHaveLength(3);
});
