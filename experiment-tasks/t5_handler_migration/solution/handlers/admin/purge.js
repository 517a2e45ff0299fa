export async function handle(store, { table }) {
  const archived = (await store.all(table)).filter((row) => row.archived);
  for (const { id } of archived) await store.remove(table, id);
  if (archived.length > 0) store.audit('purge');
  return { status: 200, body: archived.length };
}
