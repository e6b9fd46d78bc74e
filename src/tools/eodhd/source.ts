import { z } from "zod";
import type { Query, Source } from "../../domain/contracts/source.js";
import { dayOf, HOUR_MS } from "../../domain/dates.js";
import { HttpFailure } from "../../http/failure.js";
import { parseShape } from "../fields.js";
import { readCompany } from "./company.js";
import { type Code, codeOf, readPrices } from "./prices.js";
import { readStatements } from "./statements.js";

const PER_MINUTE = 1000;

/** Each section is read leniently, so this is what tells the fundamentals from an error sent with a 200. */
const fundamentalsSchema = z.looseObject({ General: z.looseObject({}) });

const pathOf = ({ ticker, venue }: Code) => encodeURIComponent(`${ticker}.${venue}`);

/** EODHD: daily prices and, on a paid plan, statements, ratios, profiles, ratings and short interest. */
export function eodhd(key: string): Source {
  /** The refusals that hold until the day ends in UTC, when the quota is renewed. A free key meets both. */
  let refused: { on: string; quota?: HttpFailure; fundamentals?: true } | undefined;
  function refusals(): NonNullable<typeof refused> {
    const on = dayOf(Date.now());
    if (refused?.on !== on) refused = { on };
    return refused;
  }

  async function get({ http }: Query, path: string, freshForMs: number, params: Record<string, string> = {}) {
    const today = refusals();
    if (today.quota) throw today.quota;
    const url = `https://eodhd.com/api/${path}?${new URLSearchParams({ ...params, fmt: "json", api_token: key })}`;
    try {
      return await http.json({ url, freshForMs, perMinute: PER_MINUTE });
    } catch (error) {
      const status = error instanceof HttpFailure ? error.status : undefined;
      if (status === 402) today.quota = new HttpFailure("refused", "its daily quota is spent, HTTP 402", 402);
      if (status !== 403 || !path.includes("fundamentals")) throw today.quota ?? error;
      // A plan without fundamentals does not cover them, which is no outage.
      today.fundamentals = true;
      return undefined;
    }
  }

  /** One reply, which costs ten calls of the day's quota, serves every part but prices. */
  const fromFundamentals =
    <Part>(read: (reply: unknown) => Part) =>
    async (query: Query): Promise<Part | undefined> => {
      const code = codeOf(query.symbol);
      if (code?.kind !== "share" || refusals().fundamentals) return undefined;
      const reply = await get(query, `v1.1/fundamentals/${pathOf(code)}`, 12 * HOUR_MS);
      return reply === undefined ? undefined : read(parseShape(fundamentalsSchema, reply));
    };

  return {
    name: "eodhd",

    async prices(query) {
      const code = codeOf(query.symbol);
      if (!code) return undefined;
      const bars = await get(query, `eod/${pathOf(code)}`, HOUR_MS / 4, { period: "d" });
      if (bars === undefined) return undefined;
      if (code.kind !== "share") return readPrices(code, { bars });
      const [splits, search] = await Promise.all([
        get(query, `splits/${pathOf(code)}`, HOUR_MS / 4),
        get(query, `search/${encodeURIComponent(code.ticker)}`, 7 * 24 * HOUR_MS, { exchange: code.venue }),
      ]);
      return readPrices(code, { bars, splits, search });
    },

    statements: fromFundamentals(readStatements),
    metrics: fromFundamentals((reply) => readCompany(reply).metrics),
    profile: fromFundamentals((reply) => readCompany(reply).profile),
    coverage: fromFundamentals((reply) => readCompany(reply).coverage),
    shortInterest: fromFundamentals((reply) => readCompany(reply).shortInterest),
  };
}
