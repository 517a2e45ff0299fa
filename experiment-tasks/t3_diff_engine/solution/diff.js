export function diffLines(before, after) {
  const common = Array.from({ length: before.length + 1 }, () => new Uint32Array(after.length + 1));
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--)
      common[i][j] = before[i] === after[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
  }
  const script = [];
  const additions = [];
  let i = 0;
  let j = 0;
  while (i < before.length || j < after.length) {
    if (before[i] === after[j]) {
      script.push(...additions.splice(0), { op: ' ', line: before[i++] });
      j++;
    } else if (i < before.length && (j === after.length || common[i + 1][j] >= common[i][j + 1]))
      script.push({ op: '-', line: before[i++] });
    else additions.push({ op: '+', line: after[j++] });
  }
  return [...script, ...additions];
}

function hunkRanges(script, context) {
  const ranges = [];
  script.forEach(({ op }, index) => {
    if (op === ' ') return;
    const [from, to] = [Math.max(0, index - context), index + context + 1];
    if (ranges.length > 0 && from <= ranges.at(-1).to) ranges.at(-1).to = to;
    else ranges.push({ from, to });
  });
  return ranges;
}

export function unified(before, after, context = 3) {
  const script = diffLines(before, after);
  return hunkRanges(script, context)
    .map(({ from, to }) => {
      const span = (absent) => {
        const countIn = (start, end) => script.slice(start, end).filter(({ op }) => op !== absent).length;
        const count = countIn(from, to);
        return `${countIn(0, from) + (count > 0 ? 1 : 0)},${count}`;
      };
      const body = script.slice(from, to).map(({ op, line }) => `${op}${line}\n`);
      return `@@ -${span('+')} +${span('-')} @@\n${body.join('')}`;
    })
    .join('');
}

export function applyPatch(lines, patch) {
  const result = [];
  let position = 0;
  let hunk = 0;
  for (const row of patch.split('\n').slice(0, -1)) {
    const header = /^@@ -(\d+),(\d+) /.exec(row);
    if (header) {
      hunk++;
      const start = Number(header[1]) - (header[2] === '0' ? 0 : 1);
      result.push(...lines.slice(position, start));
      position = start;
      continue;
    }
    if (row[0] !== '+' && lines[position++] !== row.slice(1)) throw new Error(`Mismatch in hunk ${hunk}`);
    if (row[0] !== '-') result.push(row.slice(1));
  }
  return [...result, ...lines.slice(position)];
}

export function invertPatch(patch) {
  return patch
    .split('\n')
    .map((row) =>
      row.startsWith('@')
        ? row.replace(/-(\S+) \+(\S+)/, '-$2 +$1')
        : row.replace(/^[+-]/, (op) => (op === '+' ? '-' : '+')),
    )
    .join('\n');
}
