import { z } from "zod";

/** Each field has a sentence, which an editor shows in a settings file. `describe` would copy the schema for it. */
function described<Schema extends z.ZodType>(schema: Schema, description: string): Schema {
  z.globalRegistry.add(schema, { description });
  return schema;
}

export const fraction = (usual: number, about: string) =>
  described(z.number().min(0).max(1).default(usual), about);

export const positive = (usual: number, about: string) =>
  described(z.number().positive().default(usual), about);

export const amount = (usual: number, about: string) => described(z.number().min(0).default(usual), about);

/** Gives a maker of fields with other bounds. */
export const fieldsOf = (number: z.ZodNumber) => (usual: number, about: string) =>
  described(number.default(usual), about);

export const days = fieldsOf(z.int().min(0));
export const positiveFraction = fieldsOf(z.number().positive().max(1));
export const properFraction = fieldsOf(z.number().positive().lt(1));

/** Fields that can be left out together. */
export const group = <Shape extends z.ZodRawShape>(about: string, shape: Shape) =>
  described(z.strictObject(shape).prefault({} as never), about);

export function range(min: number, max: number, limit: number, about: string) {
  const bound = fieldsOf(z.number().positive().max(limit));
  const bounds = z.strictObject({ min: bound(min, "The least."), max: bound(max, "The greatest.") });
  return described(bounds.refine((one) => one.min <= one.max, "min is above max").prefault({}), about);
}
