import type { z } from "zod";

const KEPT = 100;

/** Makes a reply's schema once for each set of bounds, since compiling one costs more than the rest of a turn. */
export function bounded<Bounds extends unknown[], Schema extends z.ZodType>(
  make: (...bounds: Bounds) => Schema,
): (...bounds: Bounds) => Schema {
  const made = new Map<string, Schema>();
  return (...bounds) => {
    const key = JSON.stringify(bounds);
    const schema = made.get(key) ?? make(...bounds);
    if (made.size >= KEPT) made.clear();
    made.set(key, schema);
    return schema;
  };
}
