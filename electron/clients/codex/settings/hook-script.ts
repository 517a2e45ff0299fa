// The script of the SessionStart hook, which Codex runs at a session's first prompt, before it sends that prompt.
import { quote, runsPlateau } from '../../common/hook-script.ts';
import { BASE_URL } from './levels.ts';
import { codexFiles } from './locations.ts';

export const CREDENTIAL_VARIABLES = ['OPENAI_API_KEY', 'CODEX_API_KEY', 'CODEX_ACCESS_TOKEN'];

export interface HookOptions {
  home: string;
  dataDir: string;
  baseUrl: string;
  /** The user's own, which Plateau's entry replaced. */
  ownUrl: string | undefined;
  /** Runs `plateau`. */
  command: readonly [string, ...string[]];
}

/** The line in hooks.json. It speaks only where the script is missing, as on a machine that shares the settings. */
export function hookCommand(home: string): string {
  const missing = `Plateau is not set up here. Run plateau connect --client codex, or remove ${BASE_URL} from config.toml and this hook from hooks.json.`;
  const notice = quote(JSON.stringify({ systemMessage: missing }));
  return `/bin/sh ${quote(codexFiles(home).script)} "$PPID" 2>/dev/null || echo ${notice}`;
}

/** Ends the turn with a reason. Left to itself, Codex would wait for a dead port, and say only that the network is down. */
export function stopJson(reason: string): string {
  return JSON.stringify({ continue: false, stopReason: reason });
}

export function hookScript({ home, dataDir, baseUrl, ownUrl, command }: HookOptions): string {
  const { config, hooks, folder, script, watchers } = codexFiles(home);
  const ours = `"${baseUrl.replaceAll('.', '\\.')}"`;
  const toDirect = ownUrl
    ? `s|${ours}|${JSON.stringify(ownUrl).replace(/[\\&|]/g, '\\$&')}|`
    : `s|${BASE_URL} *= *${ours}||`;
  const stop = (reason: string): string => `printf '%s\\n' ${quote(stopJson(reason))}`;
  const left = `Plateau has been removed, so its address was taken out of ${config}. Exit Codex and start it again. To finish, delete the hook that names Plateau from ${hooks}, then ${folder} and plateau-edits.json.`;
  const stuck = `Plateau has been removed. Delete ${BASE_URL} from ${config}, then start Codex again.`;
  const broken =
    'Plateau could not be started. Run plateau doctor to see why, or plateau disconnect --client codex to go without it.';

  return `#!/bin/sh
# Written by "plateau connect" and removed by "plateau disconnect". Changes to it are lost.
# Plain text that a hook prints goes to the model, so this prints only JSON, which goes to the user.
exec 2>/dev/null
PATH=$PATH:/usr/bin:/bin
home=${quote(home)}
data=${quote(dataDir)}
config=${quote(config)}
script=${quote(script)}
watchers=${quote(watchers)}
${runsPlateau(command)}

routed() { LC_ALL=C grep -qF ${quote(`"${baseUrl}"`)} "$config"; }

# Prints the service's process id, starting it if need be. On failure, prints why the turn must stop.
revive() { CODEX_HOME=$home plateau connect --revive --client codex --data-dir "$data" </dev/null; }

# Plateau was deleted while connected. A session keeps its address, so only the next one goes direct.
leave() {
  umask 077
  target=$(readlink -f "$config") || target=$config
  draft=$target.$$.tmp
  [ -w "$config" ] && cp -p "$target" "$draft" && LC_ALL=C sed ${quote(toDirect)} "$target" >"$draft" &&
    if [ -n "$(find "$target" -type f -links 1)" ]; then mv -f "$draft" "$target"; else cat "$draft" >"$target"; fi
  rm -f "$draft"
  if routed; then ${stop(stuck)}; else ${stop(left)}; fi
}

# Restarts the service for as long as this Codex lives and is connected.
watch_client() {
  # Codex waits for as long as anything holds the hook's output.
  exec </dev/null >/dev/null
  while sleep 2 && kill -0 "$client" && [ -f "$script" ]; do
    kill -0 "$service" || service=$(revive) || sleep 10
  done
  rm -f "$watchers/$client"
}

routed || exit 0
installed || { leave; exit 0; }
# The service outlives this session, and must hold neither its folder nor its keys.
cd / && unset ${CREDENTIAL_VARIABLES.join(' ')}
if ! service=$(revive); then
  case $service in
    '{'*) printf '%s\\n' "$service" ;;
    *) ${stop(broken)} ;;
  esac
  exit 0
fi
# Codex runs a hook in the user's own shell, and fish has no PPID.
client=\${1:-$(ps -o ppid= -p "$PPID" | tr -d ' ')}
[ "$client" -gt 1 ] || exit 0
# One process serves many sessions, as Codex's background server does, and needs one watcher.
ps -ww -o command= -p "$(cat "$watchers/$client")" | grep -qF hook.sh && exit 0
mkdir -p "$watchers"
(watch_client) &
echo $! >"$watchers/$client"
exit 0
`;
}
