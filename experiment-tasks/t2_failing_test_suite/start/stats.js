/** The arithmetic mean. Throws a RangeError on an empty list. */
export function mean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The middle value, or the mean of the two middle values. Leaves `values` as it was. */
export function median(values) {
  const sorted = values.sort();
  return sorted[Math.floor(sorted.length / 2)];
}

/** The sample variance, which divides by n - 1. It is 0 for a single value. */
export function variance(values) {
  const centre = mean(values);
  return mean(values.map((value) => (value - centre) ** 2));
}

/** The mean of each run of `width` neighbours, from left to right. */
export function movingAverage(values, width) {
  const averages = [];
  for (let start = 0; start < values.length - width; start++) averages.push(mean(values.slice(start, start + width)));
  return averages;
}
