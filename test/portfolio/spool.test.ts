import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Spool } from "../../src/portfolio/spool.js";

const values = Array.from({ length: 20 }, (_, at) => ({
  at,
  text: "é".repeat(at * 50),
  closes: [0.1, at / 3],
}));

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "spool-"));
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

test.each([
  ["in memory", 1e6, ""],
  ["partly in a file, which has no name", 200, ""],
  ["where no file can be made", 0, "missing"],
])("values come back whole and in any order %s", async (_, room, within) => {
  vi.stubEnv("TMPDIR", join(folder, within));
  const spool = new Spool(room);
  const kept = vi.spyOn(spool, "keep");
  const readers = values.map((value) => spool.put(value));
  await vi.waitFor(() => expect(kept).toHaveBeenCalledTimes(values.length));
  expect(readers.toReversed().map((read) => read())).toEqual(values.toReversed());
  expect(readdirSync(folder)).toEqual([]);
});

test("a value is copied as it is put, and can be read at once", () => {
  const value = { shares: 1 };
  const kept = new Spool().put(value);
  value.shares = 2;
  expect(kept()).toEqual({ shares: 1 });
});
