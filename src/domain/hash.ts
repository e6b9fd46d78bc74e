import { hash } from "node:crypto";

/** A sorted copy is several times quicker to write than a replacer, which is called for each price of each bar. */
function withSortedKeys(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(withSortedKeys);
  const fields = value as Record<string, unknown>;
  if (typeof fields.toJSON === "function") return withSortedKeys(fields.toJSON());
  // Assigning to "__proto__" would otherwise set the prototype, and leave that key out of the hash.
  const sorted: Record<string, unknown> = Object.hasOwn(fields, "__proto__") ? Object.create(null) : {};
  for (const key of Object.keys(fields).sort()) sorted[key] = withSortedKeys(fields[key]);
  return sorted;
}

/** SHA-256 of a value's JSON with its keys sorted, so that equal values hash alike. */
export function hashOf(value: unknown): string {
  return hash("sha256", JSON.stringify(withSortedKeys(value)));
}
