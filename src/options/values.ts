import type { Value } from "./option.js";

function refuse(advice: string): never {
  throw new RangeError(advice);
}

export const toggle: Value<boolean> = { schema: ({ z }) => z.boolean() };

export const nonEmpty: Value<string> = { schema: ({ z }) => z.string().min(1) };

/** For a shape that no other option has. */
export const shaped = <Type>(schema: Value<Type>["schema"]): Value<Type> => ({ schema });

/** An object of the caller's, known by one of its methods. */
export const having = <Type>(method: string, what: string): Value<Type> =>
  shaped(({ z }) => z.custom((value) => typeof Object(value)[method] === "function", `expected ${what}`));

export const oneOf = <const Choice extends string>(choices: readonly Choice[]): Value<Choice> => ({
  schema: ({ z }) => z.enum(choices),
  choices,
});

export const whole = (min: number, max: number): Value<number> => ({
  schema: ({ z }) => z.int().min(min).max(max),
  read(given) {
    const value = /^\d+$/.test(given.trim()) ? Number(given) : Number.NaN;
    return value >= min && value <= max ? value : refuse(`Give a whole number from ${min} to ${max}.`);
  },
});

/** As a flag, a plain decimal. "50,000" is refused, since it means fifty in half the world. */
export const aboveZero = (max?: number): Value<number> => ({
  schema: ({ z }) => (max ? z.number().positive().max(max) : z.number().positive()),
  read(given) {
    const value = /^\d[\d_]*(\.\d+)?$|^\.\d+$/.test(given.trim()) ? Number(given.replaceAll("_", "")) : 0;
    if (max && value > max) refuse(`Give a number of at most ${max}.`);
    return value > 0 ? value : refuse("Give a number above 0, in digits, such as 2500 or 0.5.");
  },
});

export const zeroToOne: Value<number> = {
  schema: ({ z }) => z.number().min(0).max(1),
  read(given) {
    const value = given.trim().endsWith("%") ? Number(given.trim().slice(0, -1)) / 100 : Number(given);
    return given.trim() && value >= 0 && value <= 1 ? value : refuse("Give a share such as 0.4 or 40%.");
  },
};

export const isoDay: Value<string> = {
  schema: (parts) => parts.day,
  read: (given) =>
    /^\d{4}-\d\d-\d\d$/.test(given) && new Date(Date.parse(given) || 0).toISOString().startsWith(given)
      ? given
      : refuse("Give a real date as YYYY-MM-DD."),
};

export const currency: Value<string> = {
  schema: (parts) => parts.currency,
  // "GBp" is pence, a hundredth of what upper-casing would make it.
  read: (given) =>
    /^([A-Z]{3}|[a-z]{3})$/.test(given)
      ? given.toUpperCase()
      : refuse("Give the code of a currency's major unit, such as USD or GBP."),
};

export function itemsOf(given: string): string[] {
  return given
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}
