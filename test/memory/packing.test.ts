import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, it } from "vitest";
import { pack, unpack } from "../../src/memory/packing.js";

const price = fc.integer({ min: -1e9, max: 1e9 }).map((whole) => whole / 1e4);
const cells = [
  fc.stringMatching(/^[12]\d{3}-\d\d-\d\d$/),
  fc.constantFrom("2025-03-14", "0999-01-01"),
  price,
  fc.double(),
  fc.float(),
  fc.maxSafeInteger(),
  fc.string(),
  fc.jsonValue({ maxDepth: 1 }),
];
const rows = fc
  .tuple(fc.constantFrom(...cells), fc.constantFrom(...cells), fc.boolean())
  .chain(([a, b, ragged]) =>
    fc.array(fc.record({ a, b }, ragged ? { requiredKeys: ["a"] } : { noNullPrototype: true }), {
      minLength: 30,
      maxLength: 40,
    }),
  );

it("gives back any JSON to the letter", () => {
  fc.assert(
    fc.property(rows, rows, fc.jsonValue(), (bars, closes, other) => {
      const value = { bars, holdings: [{ closes }, closes], other };
      expect(JSON.stringify(unpack(pack(value)))).toBe(JSON.stringify(value));
    }),
    { seed: 5, numRuns: 200 },
  );
});

it("keeps a key named __proto__ as data", () => {
  const text = `{"__proto__":[${Array(40).fill('{"a":1}')}],"b":[${Array(40).fill('{"__proto__":1}')}]}`;
  expect(JSON.stringify(unpack(pack(JSON.parse(text))))).toBe(text);
});

it("notices a damaged byte", () => {
  const bytes = pack({ bars: Array.from({ length: 100 }, (_, close) => ({ close: close ** 2 })) });
  bytes[bytes.length >> 1] ^= 1;
  expect(() => unpack(bytes)).toThrow();
});

it("tells a later release's layout from damage", () => {
  expect(() => unpack(deflateSync('{"version":2}'))).toThrow("A newer release");
});
