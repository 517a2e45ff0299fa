/** FNV-1a, with a final mix so that similar names land far apart. */
export function mixedHash(text) {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(text)) hash = Math.imul(hash ^ byte, 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

export const HASH_COUNT = 2 ** 32;

export const alphabetical = (a, b) => (a < b ? -1 : Number(a > b));
