const CELL = /(?:"([^"]*)"|([^,]*)),/g;

export function parseCsv(text) {
  const lines = text.split(/\r?\n/).filter(Boolean);
  const [names, ...rows] = lines.map((line) =>
    Array.from(`${line},`.matchAll(CELL), ([, quoted, bare]) => quoted ?? bare),
  );
  return rows.map((cells) => Object.fromEntries(names.map((name, at) => [name, cells[at]])));
}
