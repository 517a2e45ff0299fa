export function toCents(text) {
  if (/^-?\d+(\.\d\d)?$/.test(text)) return Math.round(Number(text) * 100);
  throw new Error(`Bad amount: ${text}`);
}

export function formatCents(cents, currency = '$') {
  return cents < 0 ? `-${formatCents(-cents, currency)}` : currency + (cents / 100).toFixed(2);
}
