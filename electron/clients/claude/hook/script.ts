// The SessionStart hook. It is plain sh, so that it costs a session milliseconds and still runs once Plateau is gone.
import { OWN_PREFIX } from '../../../install/addresses.ts';
import { dataPaths } from '../../../install/data-folder.ts';
import { connectionFiles, userSettingsFile } from '../locations.ts';

/** A running client notices a changed settings file within this time. */
export const RELOAD_SECONDS = 4;

export interface HookOptions {
  configDir: string;
  dataDir: string;
  proxyUrl: string;
  /** Where the client goes without Plateau. */
  directUrl: string;
  /** Runs `plateau`. Its last word is a file that goes when Plateau does. */
  command: readonly [string, ...string[]];
}

/** The line in the settings. It speaks only where the script is missing, as on a machine that shares the settings. */
export function hookCommand(configDir: string): string {
  const missing =
    'Plateau is not set up here. Run plateau connect, or remove ANTHROPIC_BASE_URL and this hook from settings.json.';
  return `${runScript(configDir)} start "$PPID" 2>/dev/null || echo ${notice(missing)}`;
}

export function statusLineCommand(configDir: string): string {
  return `${runScript(configDir)} status-line`;
}

export function hookScript({ configDir, dataDir, proxyUrl, directUrl, command }: HookOptions): string {
  const files = connectionFiles(configDir);
  const settings = userSettingsFile(configDir);
  const [program, ...words] = command;
  const toDirect = `s|"${proxyUrl.replaceAll('.', '\\.')}"|${JSON.stringify(directUrl).replace(/[\\&|]/g, '\\$&')}|`;
  const restored = `Plateau has been removed, so its entries were taken out of ${settings}.`;
  const leftovers = `Plateau has been removed, and Claude Code no longer goes through it. To finish, delete the hook, status line and permission that name Plateau from ${settings}, and then the folder ${files.folder}.`;
  const broken = 'Plateau could not be started. Run plateau doctor to see why, or plateau disconnect to go without it.';

  return `#!/bin/sh
# Written by "plateau connect" and removed by "plateau disconnect". Changes to it are lost.
# Whatever a SessionStart hook prints goes to the model, so this prints only JSON notices, which go to the user.
exec 2>/dev/null
PATH=$PATH:/usr/bin:/bin
url=${quote(proxyUrl)}
config=${quote(configDir)}
data=${quote(dataDir)}
route=${quote(dataPaths(dataDir).routeFile)}
announcement=${quote(dataPaths(dataDir).serviceFile)}
settings=${quote(settings)}
folder=${quote(files.folder)}
script=${quote(files.hook)}
backup=${quote(files.backup)}
written=${quote(files.written)}
clients=${quote(files.clients)}
launcher=${quote(words.at(-1) ?? program)}
program=${quote(program)}
# An upgrade of Node moves it.
[ -x "$program" ] || program=$(command -v node)

installed() { [ -e "$launcher" ] && [ -n "$program" ]; }

plateau() { "$program" ${words.map(quote).join(' ')} "$@"; }

routed() {
  [ "$ANTHROPIC_BASE_URL" = "$url" ] && return
  [ -z "$ANTHROPIC_BASE_URL" ] && LC_ALL=C tr -d '\\000' <"$settings" | LC_ALL=C grep -qF "\\"$url\\""
}

# Prints the service's process id, starting it if need be. On failure, prints a notice.
ensure_service() {
  pid=$(curl -q -fs -m 3 --noproxy '*' "$url${OWN_PREFIX}health" | sed -n 's/.*"pid":\\([0-9]*\\).*/\\1/p')
  # It must be this data folder's service, and know its upstream. Anything less is for Plateau to look into.
  [ -f "$route" ] && grep -q "\\"pid\\": *$pid," "$announcement" && echo "$pid" && return
  # The service outlives this session, and must hold neither its folder nor its keys.
  cd / && unset ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS CLAUDE_CODE_OAUTH_TOKEN
  installed && CLAUDE_CONFIG_DIR=$config plateau connect --revive --data-dir "$data" </dev/null
}

# Plateau was deleted while connected. A running client forgets a URL only when given another, so that comes first.
leave() {
  umask 077
  direct=$folder/settings.direct.$$
  cmp -s "$settings" "$written" && unedited=yes || unedited=no
  if LC_ALL=C sed ${quote(toDirect)} "$settings" >"$direct" && ! cmp -s "$direct" "$settings"; then
    cat "$direct" >"$settings" && sleep ${RELOAD_SECONDS}
  fi
  if [ "$unedited" = yes ] && cmp -s "$direct" "$settings" && restore; then
    rm -rf "$folder"
    printf '%s\\n' ${notice(restored)}
  else
    rm -f "$direct"
    printf '%s\\n' ${notice(leftovers)}
  fi
}

restore() {
  if [ -f "$backup" ]; then cat "$backup" >"$settings"
  elif [ -L "$settings" ]; then echo '{}' >"$settings"
  else rm "$settings"; fi
}

# Restarts the service for as long as this client lives and Plateau is connected. It never puts a setting back.
watch_client() {
  exec </dev/null >/dev/null
  cd /
  ticks=0
  while sleep 2 && kill -0 "$client" && [ -f "$script" ]; do
    ticks=$((ticks + 1))
    # A process id can outlast its port, so now and then the port is asked too.
    [ $((ticks % 15)) != 0 ] && kill -0 "$service" && continue
    service=$(/bin/sh "$script" check) || sleep 10
  done
  rm -f "$clients/$client"
}

start_watching() {
  [ "$client" -gt 1 ] || return
  # The hook runs again on /clear and /compact.
  kill -0 "$(cat "$clients/$client")" && return
  mkdir -p "$clients"
  (watch_client) &
  echo $! >"$clients/$client"
}

client=$2
service=$3
case $1 in
  start)
    if ! installed; then leave
    elif routed; then
      if ! service=$(ensure_service); then
        case $service in
          '{'*) printf '%s\\n' "$service" ;;
          *) printf '%s\\n' ${notice(broken)} ;;
        esac
      fi
      start_watching
    fi ;;
  watch) start_watching ;;
  check)
    (ensure_service) && exit
    # An update takes the old copy away for a moment.
    installed || { sleep 10; installed || leave; }
    exit 1 ;;
  status-line) installed && plateau statusline --data-dir "$data" ;;
esac
exit 0
`;
}

/** A hook's way of showing the user a message. */
export function noticeJson(message: string): string {
  return JSON.stringify({ systemMessage: message });
}

/** Not shell-quote: our entries in the settings are found again by their text, so it must be the same in every release. */
function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

function notice(message: string): string {
  return quote(noticeJson(message));
}

function runScript(configDir: string): string {
  return `/bin/sh ${quote(connectionFiles(configDir).hook)}`;
}

/** The copy of Plateau that a written script starts. */
export function hookLauncher(script: string): string | undefined {
  return /^launcher='([^]*?)'\nprogram=/m.exec(script)?.[1]?.replaceAll(`'\\''`, "'");
}
