/** The jobs in the order given, each after those of the list that it needs. */
export function inNeedOrder(jobs, isKnown = () => false) {
  const byId = new Map(jobs.map((job) => [job.id, job]));
  if (byId.size < jobs.length || jobs.some(({ id }) => isKnown(id))) throw new RangeError('An id is in use');
  const ordered = new Set();
  const entered = new Set();

  function visit(id) {
    const job = byId.get(id);
    if (isKnown(id) || ordered.has(job)) return;
    if (!job) throw new RangeError(`Unknown job ${id}`);
    if (entered.has(id)) throw new RangeError(`${id} depends on itself`);
    entered.add(id);
    for (const need of job.after ?? []) visit(need);
    ordered.add(job);
  }

  for (const { id } of jobs) visit(id);
  return [...ordered];
}
