// macOS: a profile for sandbox-exec that denies all but what it lists. Of two rules that match, the later wins.
import type { Access } from './access.ts';
import type { Argv } from './process.ts';

const SYSTEM = [
  '/usr',
  '/bin',
  '/sbin',
  '/System/Library',
  '/System/Cryptexes',
  '/System/Volumes/Preboot',
  '/Library/Apple',
  '/Library/Developer',
  '/private/etc',
  '/private/var/db/dyld',
  '/private/var/db/timezone',
  '/private/var/select',
  '/opt/homebrew/Cellar',
  '/opt/homebrew/opt',
  '/opt/homebrew/etc/openssl@3',
  '/dev',
];

const BASE_RULES = [
  '(version 1)',
  '(deny default)',
  '(allow process-exec process-fork)',
  // `(deny default)` leaves this allowed, and it shows another process's environment.
  '(deny process-info-pidinfo)',
  '(allow signal process-info-pidinfo process-info* (target same-sandbox))',
  '(allow sysctl-read)',
  // These give another process's environment, and Plateau's holds the key.
  '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))',
  '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))',
  '(allow file-read-metadata)',
  '(allow file-read* (literal "/"))',
  '(allow file-write-data file-ioctl (literal "/dev/null") (subpath "/dev/fd"))',
];

export function inSeatbelt(argv: Argv, { writable, readOnly, hidden, endpoint }: Access): Argv {
  // Paths go in as parameters, so that none can be read as part of a rule.
  const parameters: string[] = [];
  const rules = (action: string, paths: readonly string[]): string[] =>
    paths.map((path) => `(${action} (subpath (param "P${parameters.push(path)}")))`);
  const profile = [
    ...BASE_RULES,
    ...rules('allow file-read*', [...SYSTEM, ...writable, ...readOnly]),
    ...rules('allow file-write*', writable),
    ...rules('deny file-write*', readOnly),
    ...rules('deny file-read*', hidden),
    ...(endpoint ? [`(allow network-outbound (remote ip "localhost:${endpoint.port}"))`] : []),
  ];
  const definitions = parameters.flatMap((path, index) => ['-D', `P${index + 1}=${path}`]);
  return ['/usr/bin/sandbox-exec', ...definitions, '-p', profile.join('\n'), ...argv];
}
