// Linux: new namespaces of every kind, in which only what is listed here exists.
import { isWithin } from '../../../base/files.ts';
import type { Access } from './access.ts';
import type { Argv } from './process.ts';

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];
const SYSTEM_SETTINGS = ['alternatives', 'ld.so.cache', 'passwd', 'group'].map((name) => `/etc/${name}`);

/** The sandbox has a loopback of its own. This listens there, carries each connection to the socket file, and runs the program. */
const BRIDGE = `
const net = require('node:net');
const [port, socket, program, ...args] = process.argv.slice(1);
net.createServer((inside) => {
  const outside = net.connect(socket);
  inside.on('error', () => outside.destroy()).pipe(outside);
  outside.on('error', () => inside.destroy()).pipe(inside);
}).listen(Number(port), '127.0.0.1', () => {
  require('node:child_process').spawn(program, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
});`;

export function inBubblewrap(argv: Argv, { cwd, writable, readOnly, hidden, endpoint }: Access): Argv {
  const mount = (flag: string, paths: readonly string[]): string[] => paths.flatMap((path) => [flag, path, path]);
  const exposed = hidden.filter((path) => [...SYSTEM, ...readOnly].some((folder) => isWithin(folder, path)));
  return [
    'bwrap',
    ...'--unshare-all --die-with-parent --new-session --cap-drop ALL --proc /proc --dev /dev --tmpfs /tmp'.split(' '),
    ...mount('--ro-bind-try', [...SYSTEM, ...SYSTEM_SETTINGS]),
    ...mount('--bind', writable),
    ...mount('--ro-bind-try', readOnly),
    ...exposed.flatMap((path) => ['--tmpfs', path]),
    ...mount('--ro-bind', endpoint ? [endpoint.socket] : []),
    '--chdir',
    cwd,
    '--',
    ...(endpoint ? ['node', '--input-type=commonjs', '-e', BRIDGE, String(endpoint.port), endpoint.socket] : []),
    ...argv,
  ];
}
