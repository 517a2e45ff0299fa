import { expect, it } from 'vitest';
import { linkTarget } from './links.ts';

const OURS = 'http://127.0.0.1:7529';

it.each([
  [`${OURS}/#token=secret&view=%2Fsettings`, '/settings'],
  [`${OURS}/`, undefined],
])('opens %s in the dashboard', (link, view) => {
  expect(linkTarget(link, OURS)).toEqual({ to: 'dashboard', view });
});

it('hands a secure web link to the browser', () => {
  expect(linkTarget('https://example.com/docs', OURS)).toEqual({ to: 'browser' });
});

it.each(['file:///tmp/a.command', 'javascript:1', `blob:${OURS}/1`, 'http://127.0.0.1:75290/', 'ssh://a', 'no url'])(
  'follows %s nowhere',
  (link) => {
    expect(linkTarget(link, OURS)).toEqual({ to: 'nowhere' });
  },
);
