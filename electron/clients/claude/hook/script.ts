// The hooks' script. It is plain sh, so that it costs a session milliseconds and still runs once Plateau is gone.
import { quote, runsPlateau } from '../../common/hook-script.ts';
import { editFiles } from '../../../edits/record.ts';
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
  /** A base URL that the user chose to replace. */
  overridden?: string;
  /** Without Plateau, a client would use the base URL in its environment. */
  heedsLaunch: boolean;
  /** False where there would be no settings file but for the connection. */
  hadSettings: boolean;
  /** The record of Plateau's edits holds only the connection, and goes with it. */
  endsRecord: boolean;
  /** Runs `plateau`. Its last word is a file that goes when Plateau does. */
  command: readonly [string, ...string[]];
}

/** The line in the settings. It speaks only where the script is missing, as on a machine that shares the settings. */
export function hookCommand(configDir: string): string {
  const missing =
    'Plateau is not set up here. Run plateau connect, or remove ANTHROPIC_BASE_URL and this hook from settings.json.';
  return `${runScript(configDir)} start "$PPID" 2>/dev/null || echo ${notice(missing)}`;
}

/** A SessionStart hook cannot stop a session, so each prompt is checked before it leaves. */
export function guardCommand(configDir: string): string {
  return `${runScript(configDir)} prompt "$PPID" 2>/dev/null || true`;
}

/** A function that prints the base URL that a process was started with. Hooks inherit only the one from the settings. */
export const LAUNCH_URL = `launch_url() {
  if [ -r "/proc/$1/environ" ]; then LC_ALL=C tr '\\000' '\\n' <"/proc/$1/environ"
  else
    words=$(ps -ww -o command= -p "$1")
    all=$(ps -Eww -o command= -p "$1")
    printf '%s\\n' "\${all#"$words"}" | LC_ALL=C tr ' ' '\\n'
  fi | LC_ALL=C sed -n 's/^ANTHROPIC_BASE_URL=//p' | LC_ALL=C sed 's|/*$||;q'
}`;

export function statusLineCommand(configDir: string): string {
  return `${runScript(configDir)} status-line`;
}

export function hookScript(options: HookOptions): string {
  const { configDir, dataDir, proxyUrl, directUrl, overridden = directUrl, heedsLaunch, command } = options;
  const expected = [...new Set([proxyUrl, directUrl, overridden])].map((url) => quote(url.replace(/\/+$/, '')));
  const files = connectionFiles(configDir);
  const { record, lock } = editFiles(configDir);
  const settings = userSettingsFile(configDir);
  const toDirect = `s|"${proxyUrl.replaceAll('.', '\\.')}"|${JSON.stringify(directUrl).replace(/[\\&|]/g, '\\$&')}|`;
  const restored = `Plateau has been removed, so its entries were taken out of ${settings}.`;
  const leftovers = `Plateau has been removed, and Claude Code no longer goes through it. To finish, delete the hooks and the status line that name Plateau from ${settings}, and then ${files.folder} and ${record}.`;
  const broken = 'Plateau could not be started. Run plateau doctor to see why, or plateau disconnect to go without it.';

  const elsewhere =
    'This session was started with its own ANTHROPIC_BASE_URL, but Plateau forwards to another host, which would get its key. Exit, and start it with `plateau run` in place of `claude`: that keeps its URL.';
  const stranger = `Another program answers at ${proxyUrl} in place of Plateau, and would get your key. End it, or run \`plateau connect --port NUMBER\` with a free port, or \`plateau disconnect\`.`;

  return `#!/bin/sh
# Written by "plateau connect" and removed by "plateau disconnect". Changes to it are lost.
# Whatever a hook prints goes to the model, so this prints only JSON notices, which go to the user.
exec 2>/dev/null
PATH=$PATH:/usr/bin:/bin
url=${quote(proxyUrl)}
config=${quote(configDir)}
data=${quote(dataDir)}
route=${quote(dataPaths(dataDir).routeFile)}
announcement=${quote(dataPaths(dataDir).serviceFile)}
upstream=${quote(dataPaths(dataDir).upstreamFile)}
settings=${quote(settings)}
folder=${quote(files.folder)}
script=${quote(files.hook)}
backup=${quote(files.backup)}
written=${quote(files.written)}
clients=${quote(files.clients)}
lock=${quote(lock)}
${runsPlateau(command)}

routed() {
  [ "$ANTHROPIC_BASE_URL" = "$url" ] && return
  [ -z "$ANTHROPIC_BASE_URL" ] && LC_ALL=C tr -d '\\000' <"$settings" | LC_ALL=C grep -qF "\\"$url\\""
}

${LAUNCH_URL}

meant_elsewhere() {
  ${heedsLaunch} || return
  launched=$(launch_url "$client")
  case $launched in '' | "$url"/* | ${expected.join(' | ')}) return 1 ;; esac
  ! grep -qF -e "\\"$launched\\"" -e "\\"$launched/\\"" "$upstream"
}

health() { curl -q -fs -m 3 --noproxy '*' "$url${OWN_PREFIX}health"; }

pid_in() { sed -n 's/.*"pid": *\\([0-9]*\\).*/\\1/p'; }

# Something has the port. It is neither this folder's service, however busy, nor one that has lost its folder.
stranger() {
  answer=$(health)
  case $? in 7 | 127) return 1 ;; esac
  case $answer in *'"orphaned":true'*) kill -0 "$(printf '%s' "$answer" | pid_in)" && return 1 ;; esac
  ! { grep -q "\\"port\\": *\${url##*:}," "$announcement" && kill -0 "$(pid_in <"$announcement")"; }
}

# Prints the service's process id, starting it if need be. On failure, prints a notice.
ensure_service() {
  pid=$(health | pid_in)
  # It must be this data folder's service, and know its upstream. Anything less is for Plateau to look into.
  [ -f "$route" ] && grep -q "\\"pid\\": *$pid," "$announcement" && kill -0 "$pid" && echo "$pid" && return
  # The service outlives this session, and must hold neither its folder nor its keys.
  cd / && unset ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS CLAUDE_CODE_OAUTH_TOKEN
  installed && CLAUDE_CONFIG_DIR=$config plateau connect --revive --data-dir "$data" </dev/null
}

# Plateau was deleted while connected. A running client forgets a URL only when given another, so that comes first.
# Several sessions may be here at once, and any may be killed. So each step replaces only the text that it expects,
# and whoever comes next can carry on from any step.
leave() {
  umask 077
  target=$(readlink -f "$settings") || target=$settings
  seen=$written.$$.tmp direct=$backup.$$.tmp
  cat "$settings" >"$seen" && to_direct "$seen" >"$direct" || return
  cmp -s "$seen" "$direct" || replace_settings "$seen" "$direct"
  if to_direct "$written" | cmp -s - "$direct" && sleep ${RELOAD_SECONDS} && restore; then
    ${options.endsRecord ? `rm -f ${quote(record)}` : ':'}
    rm -rf "$folder" "$lock" "$target".[0-9]*.tmp
    printf '%s\\n' ${notice(restored)}
  elif cmp -s "$direct" "$settings"; then
    cmp -s "$seen" "$direct" || sleep ${RELOAD_SECONDS}
    printf '%s\\n' ${notice(leftovers)}
  fi
  rm -f "$seen" "$direct"
}

to_direct() { LC_ALL=C sed ${quote(toDirect)} "$1"; }

# The shell cannot take Plateau's lock, but it stands back while another copy of Plateau may hold it.
may_replace() { [ -z "$(find "$lock" -mmin -2)" ] && [ -w "$settings" ] && cmp -s "$1" "$settings"; }

# Replaces settings that equal the first file with the second, in one step unless that would break a hard link.
replace_settings() {
  draft=$target.$$.tmp
  if [ -n "$(find "$target" -type f -links 1 -user "$(id -u)")" ] && cp -p "$target" "$draft"; then
    cat "$2" >"$draft" && may_replace "$1" && mv -f "$draft" "$target" && return
    rm -f "$draft"
  fi
  may_replace "$1" && cat <"$2" >"$settings"
}

restore() {
  ${options.hadSettings ? 'replace_settings "$direct" "$backup"' : 'may_replace "$direct" && rm "$target"'}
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
    elif ! routed; then :
    elif meant_elsewhere; then printf '%s\\n' ${notice(elsewhere)}
    else
      if ! service=$(ensure_service); then
        case $service in
          '{'*) printf '%s\\n' "$service" ;;
          *) printf '%s\\n' ${notice(broken)} ;;
        esac
      fi
      start_watching
    fi ;;
  prompt)
    if ! routed; then :
    elif meant_elsewhere; then printf '%s\\n' ${refusal(elsewhere)}
    elif ! (ensure_service) >/dev/null && stranger; then printf '%s\\n' ${refusal(stranger)}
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

function notice(message: string): string {
  return quote(noticeJson(message));
}

function refusal(reason: string): string {
  return quote(JSON.stringify({ decision: 'block', reason }));
}

function runScript(configDir: string): string {
  return `/bin/sh ${quote(connectionFiles(configDir).hook)}`;
}
