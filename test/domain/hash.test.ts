import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { hashOf } from "../../src/domain/hash.js";

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

it("hashes a value's JSON with the keys sorted at every depth", () => {
  const value = { b: [{ z: 1, y: undefined, x: null }], a: new Date(0) };
  expect(hashOf(value)).toBe(sha256('{"a":"1970-01-01T00:00:00.000Z","b":[{"x":null,"z":1}]}'));
});

it("leaves no key out, not even __proto__", () => {
  expect(hashOf(JSON.parse('{"a":1,"__proto__":{"b":2}}'))).toBe(sha256('{"__proto__":{"b":2},"a":1}'));
});
