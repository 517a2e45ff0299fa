import { expect, test } from 'vitest';
import { traitsOf } from './shell.ts';

test.each([
  ['cd src && grep -rn "a > b; rm x" . | head -5', 'look'],
  ['git -C ../other --no-pager log --oneline 2>/dev/null', 'look'],
  ['for f in *.go; do wc -l $f; done', 'look'],
  ['CI=1 npm run test:unit 2>&1 | tail -20', 'check'],
  ['python3 -m pytest -q', 'check'],
  ['cat a > b', 'change'],
  ['sed -i.bak s/a/b/ x', 'change'],
  ['find . -name "*.tmp" -delete', 'change'],
  ['ls | xargs rm', 'change'],
  ['echo "$(rm -rf build)"', 'change'],
  ['git branch -D old', 'change'],
  ['gh api repos/a/b/issues -f title=x', 'change'],
  ['npx eslint --fix .', 'change'],
  ['./unknown', 'change'],
  ['make build deploy', 'change'],
  ['npm run build:deploy', 'change'],
  ['./gradlew build publish', 'change'],
  ['timeout 5 env A=1 rm x', 'change'],
  ['git -c alias.st=push st', 'change'],
  ['cat a | tee b', 'change'],
  ['ls "unclosed', 'change'],
  ["# don't keep it\nrm a.ts # that's all", 'change'],
  ["# what's here?\nls", 'look'],
])('%s is a %s', (command, effect) => {
  expect(traitsOf(command).effect).toBe(effect);
});

test.each([
  ['wc -l a.py && sed -n 1,60p a.py', true],
  ['make test; cat Makefile', true],
  ['git diff HEAD~1', true],
  ['ls | xargs head', true],
  ['python3 -c "print(open(\'a\').read())"', true],
  ['go test ./... | tail -40', false],
  ['npm install', false],
])('whether %s may print a file is %s', (command, prints) => {
  expect(traitsOf(command).printsFiles).toBe(prints);
});

test.each([
  ['cd src && cd lib && sed -n 5,9p a.ts', { path: 'src/lib/a.ts', first: 5, last: 9 }],
  ['cd && cat -n a.ts | head -3', { path: '~/a.ts', last: 3, numbered: true }],
  ['cd - && cat /work/a.ts', { path: '/work/a.ts' }],
  ['cd - && cat a.ts', undefined],
  ['(cd src) && cat a.ts', undefined],
  ['cd src; cat a.ts', undefined],
  ['cat a.ts > b.ts', undefined],
])('the lines that %s prints', (command, lines) => {
  expect(traitsOf(command).prints).toEqual(lines && expect.objectContaining(lines));
});

test.each([
  ['steps', (count) => `${'ls && '.repeat(count)}ls`],
  ['fallbacks', (count) => `cd a || ${'ls || '.repeat(count)}ls`],
  ['words', (count) => `ls ${'a '.repeat(count)}`],
  ['letters in a flag', (count) => `cat -${'n'.repeat(count)} a`],
  ['substitutions', (count) => `echo "${'$(pwd) and some more words '.repeat(count / 10)}"`],
])('a command with too many %s to read quickly is taken as unknown', (_, commandOf) => {
  expect(traitsOf(commandOf(100))).toMatchObject({ effect: 'look' });
  expect(traitsOf(commandOf(5000))).toMatchObject({ effect: 'change' });
});

test('a folder too deep to exist is unknown', () => {
  expect(traitsOf('cd folder && '.repeat(200).concat('cat a.ts')).prints).toBeUndefined();
});
