import { expect, test } from 'vitest';
import { proxyFromSystem, proxyFromVariables } from './network.ts';

const api = new URL('https://api.example.test');

test.each([
  ['*', true],
  ['api.example.test', true],
  ['other.test, .EXAMPLE.test', true],
  ['*.example.test other.test', true],
  ['example.test:443', true],
  ['example.test:8443', false],
  ['ample.test', false],
  [',,', false],
])('NO_PROXY=%s exempts the host: %s', (NO_PROXY, isExempt) => {
  expect(proxyFromVariables(api, { NO_PROXY, HTTPS_PROXY: 'corp.test:3128' })?.href).toBe(
    isExempt ? undefined : 'http://corp.test:3128/',
  );
});

test.each([
  ['DIRECT', undefined],
  ['DIRECT; PROXY corp.test:80', undefined],
  ['PROXY corp.test:8080; DIRECT', 'http://corp.test:8080/'],
  ['SOCKS5 a.test:1080; HTTPS corp.test:8443', 'https://corp.test:8443/'],
])("the system's answer %s gives %s", (answer, proxy) => {
  expect(proxyFromSystem(answer)?.href).toBe(proxy);
});
