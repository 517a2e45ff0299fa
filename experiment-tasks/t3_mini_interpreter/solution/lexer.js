const TOKEN = /;.*|"(?<string>[^"]*)"|(?<bracket>[()])|(?<word>[^\s();]+)/g;

export function tokenize(source) {
  return [...source.matchAll(TOKEN)].flatMap(({ groups: { string, bracket, word } }) => {
    if (bracket) return { type: bracket };
    if (!word) return string === undefined ? [] : { type: 'literal', value: string };
    if (/^#[tf]$/.test(word)) return { type: 'literal', value: word === '#t' };
    return /^-?\d+(\.\d+)?$/.test(word) ? { type: 'literal', value: Number(word) } : { type: 'name', name: word };
  });
}
