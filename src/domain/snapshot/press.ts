import { z } from "zod";

/** Sources leave out whatever has no date, since it cannot be placed before or after an as-of day. */
const dated = { source: z.string(), date: z.string() };

export const headlineSchema = z.object({
  ...dated,
  title: z.string(),
  publisher: z.string().optional(),
  summary: z.string().optional(),
  /** The symbols that the source tagged it with. */
  symbols: z.array(z.string()).optional(),
});
export type Headline = z.infer<typeof headlineSchema>;

export const filingSchema = z.object({ ...dated, form: z.string(), title: z.string().optional() });
export type Filing = z.infer<typeof filingSchema>;

export const postSchema = z.object({
  ...dated,
  /** Where it was posted: "StockTwits", "Reddit", "X". */
  venue: z.string(),
  text: z.string(),
  /** The author's own label, where the venue has one. */
  stance: z.enum(["bullish", "bearish"]).optional(),
});
export type Post = z.infer<typeof postSchema>;

export const pageViewsSchema = z.object({ ...dated, views: z.number() });
export type PageViews = z.infer<typeof pageViewsSchema>;
