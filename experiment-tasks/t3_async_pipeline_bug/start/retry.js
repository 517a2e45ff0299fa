/** Calls `action` up to `attempts` times, until it succeeds. Rejects with the last error. */
export async function retry(action, attempts) {
  let firstError;
  for (let attempt = 0; attempt <= attempts; attempt++) {
    try {
      return action();
    } catch (error) {
      firstError ??= error;
    }
  }
  throw firstError;
}
