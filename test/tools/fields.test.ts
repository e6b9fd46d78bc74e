import { expect, it } from "vitest";
import { z } from "zod";
import { dayField, numberField, parseShape, rowsOf, sectionOf } from "../../src/tools/fields.js";

it("reads a number from text, and keeps a true zero", () => {
  expect(["12.50", 0, "-3"].map((value) => numberField.parse(value))).toEqual([12.5, 0, -3]);
  expect(numberField.parse({ raw: 0.5, fmt: "50%" })).toBe(0.5);
});

it.each([null, "", " ", "NA", "Infinity", true, {}])("reads %j as unknown, not zero", (value) => {
  expect(numberField.parse(value)).toBeUndefined();
});

it.each([
  1715342400,
  "2024-05-10",
  "2024-05-10 23:30:00",
  "Fri, 10 May 2024 12:00:00 GMT",
  { raw: 1715342400 },
])("reads the day from %j", (time) => {
  expect(dayField.parse(time)).toBe("2024-05-10");
});

it.each([0, 1e20, null, "0000-00-00", "2024-02-30", "next Tuesday"])("finds no day in %j", (time) => {
  expect(dayField.parse(time)).toBeUndefined();
});

it("loses only the odd row or section, but refuses a reply of the wrong outline", () => {
  const schema = rowsOf({ id: z.number(), more: sectionOf({ size: numberField }) });
  expect(parseShape(schema, [{ id: 1, more: null }, "odd", { id: 2, more: { size: "3" } }])).toEqual([
    { id: 1, more: {} },
    { id: 2, more: { size: 3 } },
  ]);
  expect(() => parseShape(schema, { error: "bad key abc" })).toThrow(
    /^its reply was not in the expected form$/,
  );
});
