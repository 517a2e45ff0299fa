// Turns what the user typed into a value, or throws an error that says what to type.

const NUMBER = /^\$?\s*(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.?\d*|\.\d+)\s*([km]?)$/i;
const MULTIPLIERS: Record<string, number> = { k: 1e3, m: 1e6 };

/** Takes `120000`, `120,000`, `120k` and `$2.50`. A decimal comma is refused, since `2,50` could be read two ways. */
export function parseNumber(text: string): number {
  const [, digits, suffix = ''] = NUMBER.exec(text.trim()) ?? [];
  if (digits === undefined) throw new Error('Give a number, with a point for any decimals.');
  return Number(digits.replaceAll(',', '')) * (MULTIPLIERS[suffix.toLowerCase()] ?? 1);
}

/** An empty field is null. */
export function parseOptionalNumber(text: string, least: number, most: number): number | null {
  if (text.trim() === '') return null;
  const value = parseNumber(text);
  if (value >= least && value <= most) return value;
  throw new Error(`Give a number from ${least.toLocaleString('en-US')} to ${most.toLocaleString('en-US')}.`);
}

export function parseNames(text: string): string[] {
  return [...new Set(text.split(/[\s,]+/).filter(Boolean))];
}

/** The service names each field as its JSON does. A form gives its own `labels` for those, and the rest are left out. */
export function inFormWords(message: string, labels: Record<string, string> = {}): string {
  const named = (_: string, path: string): string => (labels[path] ? `${labels[path]}: ` : '');
  const faults = message.split('; ').map((fault) => fault.replace(/^([a-z][\w.]*): /, named).replace(/\.?$/, '.'));
  return [...new Set(faults)].join(' ');
}
