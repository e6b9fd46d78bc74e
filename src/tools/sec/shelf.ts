/**
 * Keeps the `size` documents used last, each for `keepMs`, so that a large one is fetched and indexed once.
 * A failure is not kept.
 */
export function createShelf<Value>(size: number, keepMs: number) {
  const kept = new Map<string, { value: Promise<Value>; until: number }>();

  return async function take(key: string, load: () => Promise<Value>): Promise<Value> {
    const found = kept.get(key);
    const item = found && found.until > Date.now() ? found : { value: load(), until: Date.now() + keepMs };
    kept.delete(key);
    kept.set(key, item);
    for (const oldest of [...kept.keys()].slice(0, -size)) kept.delete(oldest);
    try {
      return await item.value;
    } catch (error) {
      if (kept.get(key) === item) kept.delete(key);
      // Another run's request may have failed only because that run was cancelled.
      if (item === found) return load();
      throw error;
    }
  };
}
