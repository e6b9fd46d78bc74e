import { expect, test } from "vitest";
import { withShareOfLimits } from "../../src/workers/source-limits.js";

test.each(["search", "listings", "screener"])(
  "a worker's source gives %s its own arguments",
  async (name) => {
    const source = withShareOfLimits({ name: "desk", [name]: async (...given) => given }, () => 2);
    expect(await source[name](["JPM"], "http")).toEqual([["JPM"], "http"]);
  },
);
