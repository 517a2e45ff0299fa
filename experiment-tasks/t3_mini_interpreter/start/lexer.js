export function tokenize(source) {
  return (source.match(/;.*|"[^"]*"|[()]|[^\s();]+/g) ?? []).filter((text) => text[0] !== ';').map(classify);
}

function classify(text) {
  if (text === '(' || text === ')') return { type: text };
  if (text[0] === '"') return { type: 'literal', value: text.slice(1, -1) };
  if (text === '#t' || text === '#f') return { type: 'literal', value: text === '#t' };
  return /^\d+(\.\d+)?$/.test(text) ? { type: 'literal', value: Number(text) } : { type: 'name', name: text };
}
