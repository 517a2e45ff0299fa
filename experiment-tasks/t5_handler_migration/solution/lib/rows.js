import { NotFound } from './store.js';

export async function find(store, table, id) {
  try {
    return await store.get(table, id);
  } catch (error) {
    if (error instanceof NotFound) return null;
    throw error;
  }
}

export async function live(store, table) {
  return (await store.all(table)).filter(({ archived }) => !archived).sort((a, b) => (a.id < b.id ? -1 : 1));
}
