export function mean(values) {
  if (values.length === 0) throw new RangeError('No values');
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return mean([sorted[Math.floor(middle)], sorted[Math.ceil(middle)]]);
}

export function variance(values) {
  const centre = mean(values);
  return values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / Math.max(1, values.length - 1);
}

export function movingAverage(values, width) {
  return Array.from({ length: values.length - width + 1 }, (_, start) => mean(values.slice(start, start + width)));
}
