// What the clients' hook scripts share. They are plain sh, so that they still run once Plateau is gone.

/** Not shell-quote: our entries in the settings are found again by their text, so it must be the same in every release. */
export function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Defines the functions `installed` and `plateau`. The command's last word is a file that goes when Plateau does. */
export function runsPlateau([program, ...words]: readonly [string, ...string[]]): string {
  return `launcher=${quote(words.at(-1) ?? program)}
program=${quote(program)}
# An upgrade of Node moves it.
[ -x "$program" ] || program=$(command -v node)

installed() { [ -e "$launcher" ] && [ -n "$program" ]; }

plateau() { "$program" ${words.map(quote).join(' ')} "$@"; }`;
}

/** The copy of Plateau that a written script starts. */
export function hookLauncher(script: string): string | undefined {
  return /^launcher='([^]*?)'\nprogram=/m.exec(script)?.[1]?.replaceAll(`'\\''`, "'");
}
