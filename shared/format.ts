// One wording of figures for the window, the tray and the terminal.

const MINUS = '−';
const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const cents = new Intl.NumberFormat('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** Sums of prices carry rounding noise far below this, which must not pass for a loss. */
const NOISE_USD = 1e-9;

function signed(value: number, magnitude: string): string {
  return value < 0 && /[1-9]/.test(magnitude) ? MINUS + magnitude : magnitude;
}

/** `$1.24`, `−$0.30`, and `$0.004` below a cent. */
export function formatUsd(usd: number): string {
  const size = Math.abs(usd);
  return signed(usd, `$${size >= 0.0005 && size < 0.0095 ? size.toFixed(3) : cents.format(size)}`);
}

/** `812`, `48.2K`, `1.25M`. */
export function formatTokens(tokens: number): string {
  return signed(tokens, compact.format(Math.round(Math.abs(tokens))));
}

/** 0.31 is `31%`. */
export function formatPercent(share: number): string {
  return signed(share, `${whole.format(Math.abs(share) * 100)}%`);
}

/** `1,204`, or with a noun `1 call` and `1,204 calls`. */
export function formatCount(count: number, noun?: string, plural = `${noun}s`): string {
  const figure = whole.format(count);
  return noun === undefined ? figure : `${figure} ${count === 1 ? noun : plural}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 999_500) return `${whole.format(bytes / 1e3)} kB`;
  return bytes < 999_950_000 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

interface Bill {
  costUsd: number;
  baselineUsd: number;
}

/** The saving as a share of the baseline. Negative for a loss. */
export function savedShare({ costUsd, baselineUsd }: Bill): number {
  return baselineUsd > 0 ? (baselineUsd - costUsd) / baselineUsd : 0;
}

export function isLoss({ costUsd, baselineUsd }: Bill): boolean {
  return costUsd - baselineUsd > NOISE_USD;
}

/** `saved $1.20 (31%)`, or `lost $0.12 (4%)`. */
export function formatSaving(bill: Bill): string {
  const amount = formatUsd(Math.abs(bill.baselineUsd - bill.costUsd));
  return `${isLoss(bill) ? 'lost' : 'saved'} ${amount} (${formatPercent(Math.abs(savedShare(bill)))})`;
}

/** True where every call that was billed is unpriced, so that the dollars, all 0, mean nothing. */
export function isUnpriced({ costUsd, unpricedCalls }: { costUsd: number; unpricedCalls: number }): boolean {
  return unpricedCalls > 0 && costUsd === 0;
}

/** `$1.24`, `unpriced`, or `$1.24 + 3 unpriced`: a partial sum never passes for the whole. */
export function formatCost(totals: { costUsd: number; unpricedCalls: number }): string {
  if (totals.unpricedCalls === 0) return formatUsd(totals.costUsd);
  if (isUnpriced(totals)) return 'unpriced';
  return `${formatUsd(totals.costUsd)} + ${formatCount(totals.unpricedCalls)} unpriced`;
}

/** `45 s`, `12 min`, `3 h 5 min`, `2 d 4 h`. */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const rest = (count: number, unit: string): string => (count > 0 ? ` ${count} ${unit}` : '');
  if (minutes === 0) return `${seconds} s`;
  if (hours === 0) return `${minutes} min`;
  return hours < 24 ? `${hours} h${rest(minutes % 60, 'min')}` : `${Math.floor(hours / 24)} d${rest(hours % 24, 'h')}`;
}

export function formatAgo(at: number, now: number): string {
  return now - at < 60_000 ? 'just now' : `${formatDuration(now - at)} ago`;
}

/** `claude-opus-5-6` is `Opus 5.6`. An id of any other shape stays as it is. */
export function formatModel(model: string): string {
  const match = /^claude-([a-z])([a-z]+)-(\d{1,2})(?:-(\d{1,2}))?(?:-\d{8})?(?:\[1m\])?$/.exec(model);
  if (!match) return model;
  const [, initial = '', family, major, minor] = match;
  return `${initial.toUpperCase()}${family} ${major}${minor ? `.${minor}` : ''}`;
}

/** The folder's own name. */
export function formatProject(project: string | null): string {
  if (!project) return 'No project';
  return project.split(/[\\/]/).findLast(Boolean) ?? project;
}

/** YYYY-MM-DD in this machine's time zone. */
export function localDay(at: number): string {
  const date = new Date(at);
  const two = (part: number): string => String(part).padStart(2, '0');
  return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
}

/** The start of the local day that is `offset` days from the one holding `at`. Days are not all 24 hours long. */
export function startOfDay(at: number, offset = 0): number {
  const date = new Date(at);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + offset).getTime();
}

const list = new Intl.ListFormat('en-GB');

/** `a, b and c`, with each name once. */
export function listed(names: Iterable<string>): string {
  return list.format(new Set(names));
}
