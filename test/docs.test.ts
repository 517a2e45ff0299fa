import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';

const root = join(import.meta.dirname, '..');
const manual = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));
const pages = ['README.md', ...manual.map((name) => `docs/${name}`)];

const RELATIVE_LINK = /\]\((?![a-z]+:)([^)]+)\)/g;
const HEADING = /^#+ (.+)$/gm;
const SOURCE_FILE = /(?<![\w/.-])((?:build|electron|renderer|shared|test)\/[\w/.-]+\.\w+)/g;

const read = (page) => readFileSync(join(root, page), 'utf8');
const found = (pattern, text) => [...text.matchAll(pattern)].map((match) => match[1]);

/** As GitHub names them. */
function anchorsOf(page) {
  const prose = read(page).replace(/^```[\s\S]*?^```/gm, '');
  return found(HEADING, prose).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function resolves(page, link) {
  const [file, anchor] = link.split('#');
  const target = file ? join(dirname(page), file) : page;
  return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

it.each(pages)('%s links only to files and headings that exist', (page) => {
  expect(found(RELATIVE_LINK, read(page)).filter((link) => !resolves(page, link))).toEqual([]);
});

it.each(pages)('%s names only source files that exist', (page) => {
  expect(found(SOURCE_FILE, read(page)).filter((file) => !existsSync(join(root, file)))).toEqual([]);
});

it('the README links to every page of the manual', () => {
  expect(found(RELATIVE_LINK, read('README.md'))).toEqual(expect.arrayContaining(pages.slice(1)));
});
