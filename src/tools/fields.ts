import { z } from "zod";
import { dayOf } from "../domain/dates.js";
import { lenient } from "../domain/lenient.js";
import { plainText } from "../domain/text.js";
import { HttpFailure } from "../http/failure.js";

/** A field that is read by itself: one that is missing or odd is undefined, and spoils no other. */
const field = <Value>(read: (value: unknown) => Value) => z.unknown().optional().transform(read);

/** Yahoo wraps some numbers as `{ raw, fmt }`. */
const unwrap = (value: unknown): unknown => (value instanceof Object && "raw" in value ? value.raw : value);

function toNumber(given: unknown): number | undefined {
  const value = typeof given === "string" && given.trim() ? Number(given) : unwrap(given);
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

function toDay(given: unknown): string | undefined {
  const time = unwrap(given);
  if (typeof time === "number") return time > 0 && time <= 1e10 ? dayOf(time * 1000) : undefined;
  if (typeof time !== "string" || time.length < 10) return undefined;
  if (/^\d{4}-\d\d-\d\d([ T][\d:.]+)?$/.test(time)) return time.slice(0, 10);
  return Date.parse(time) > 0 ? dayOf(Date.parse(time)) : undefined;
}

/** A finite number, which may arrive as text. Null and blank text are unknown, never 0. */
export const numberField = field(toNumber);

/** The numbers of an object, by their names. */
export const numbersField = field((record) => {
  const numbers: Numbers = {};
  for (const [name, value] of Object.entries(record ?? {})) numbers[name] = toNumber(value);
  return numbers;
});
export type Numbers = Partial<Record<string, number>>;

/** For a figure in which a vendor writes 0 for unknown. */
export const positiveOf = (value: number | undefined, divisor = 1): number | undefined =>
  value && value > 0 ? value / divisor : undefined;

/** Outside text as one plain line. Blank text is unknown. */
export const textField = (maxLength = 300) =>
  field((text) => (typeof text === "string" && plainText(text, maxLength)) || undefined);

/** A `YYYY-MM-DD` day in UTC, from Unix seconds, or ISO or RFC 2822 text. */
export const dayField = field(toDay).pipe(lenient(z.iso.date()));

/** An object that is read as an empty one when it is absent or is something else. */
export const sectionOf = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess(
    (value) => (typeof value === "object" && !Array.isArray(value) && value) || {},
    z.object(shape),
  );

/** The rows that fit `shape`. It must be a list, so that an error sent with a 200 does not read as "nothing found". */
export const rowsOf = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.array(lenient(z.object(shape))).transform((rows) => rows.filter((row) => row !== undefined));

export const unreadable = (): HttpFailure =>
  new HttpFailure("invalid", "its reply was not in the expected form");

/** zod compiles a schema at its first use, which costs more than it saves on a few replies. */
export const ONCE = { jitless: true };

/** Parses a reply's outline, or throws a short cause that quotes nothing from the reply. */
export function parseShape<Schema extends z.ZodType>(schema: Schema, reply: unknown): z.output<Schema> {
  const result = schema.safeParse(reply, ONCE);
  if (!result.success) throw unreadable();
  return result.data;
}

/** The same record without its unknown values. */
export function known<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}

/** True when at least one of a record's values is known. */
export const hasAny = (fields: object): boolean => Object.values(fields).some((value) => value !== undefined);

/** The latest of the days that are known. */
export function latestOf(days: readonly (string | undefined)[]): string | undefined {
  return days.reduce((latest, day) => (day && day > (latest ?? "") ? day : latest), undefined);
}
