import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';

/** It makes a package whose `node` says that it is 24. The fourth argument is the prefix, and the fifth the package. */
const WORKING_NPM = `bin="$4/node_modules/\${5%@*}/bin"; /bin/mkdir -p "$bin"
printf '#!/bin/sh\\necho v24.1.0' > "$bin/node"; /bin/chmod +x "$bin/node"`;

/** A copy of the launcher, as installed from npm, with `npm` as a script. */
function installed(npm: string, files: Record<string, string> = {}) {
  const root = throwawayFolder({ 'package.json': '{"type":"module"}', ...files });
  const home = throwawayFolder();
  fs.cpSync(import.meta.dirname, path.join(root, 'build/launcher'), { recursive: true });
  fs.copyFileSync(path.join(import.meta.dirname, '../plateau.js'), path.join(root, 'build/plateau.js'));
  const setNpm = (script: string) => fs.writeFileSync(path.join(home, 'npm'), `#!/bin/sh\n${script}`, { mode: 0o755 });
  setNpm(npm);
  // The launcher puts its own Node's folder first on the PATH, and the real npm is in that.
  const prelude = `process.execPath = '${home}/node';`;
  const evaluate = (code: string) =>
    spawnSync(process.execPath, ['--input-type=module', '-e', prelude + code], {
      cwd: root,
      env: { HOME: home, PATH: home },
      encoding: 'utf8',
    });
  const newerNode = () =>
    evaluate("process.stdout.write(await (await import('./build/launcher/node.js')).newerNode())");
  return { root, home, setNpm, evaluate, newerNode };
}

describe('a newer Node', () => {
  it('is fetched once, into the package, and then found with no network', () => {
    const { root, setNpm, newerNode } = installed(WORKING_NPM);
    const node = path.join(root, 'node_modules/.plateau/bin/node');
    expect(newerNode().stdout).toBe(node);
    setNpm('exit 1');
    expect(newerNode()).toMatchObject({ stdout: node, stderr: '' });
  });

  it('is the one that an npm script last ran on, for as long as that exists', () => {
    const remembering = (node: string) => installed(WORKING_NPM, { 'node_modules/.plateau/remembered-node': node });
    expect(remembering(process.execPath).newerNode().stdout).toBe(process.execPath);
    for (const gone of ['/gone/node', ''])
      expect(remembering(gone).newerNode().stdout).toMatch(/\.plateau\/bin\/node$/);
  });

  it('goes in the user’s own folder, for them alone, when the package cannot be written', () => {
    const { home, newerNode } = installed(WORKING_NPM, { node_modules: 'not a folder' });
    expect(newerNode().stdout).toBe(path.join(home, '.plateau/runtime/bin/node'));
    expect(fs.statSync(path.join(home, '.plateau')).mode & 0o777).toBe(0o700);
  });

  it('is asked of the user when the download fails, which leaves nothing behind', () => {
    const { root, newerNode } = installed('exit 1');
    expect(newerNode().stderr).toContain('npm could not download one. Install Node 24');
    expect(fs.readdirSync(path.join(root, 'node_modules/.plateau'))).toEqual([]);
  });
});

describe('a package that was packed with no build', () => {
  it('says how to pack it', () => {
    const { status, stderr } = installed('exit 1').evaluate("await import('./build/plateau.js')");
    expect(status).toBe(1);
    expect(stderr).toMatch(/^plateau: .*npm run pack.*\n$/);
  });
});
