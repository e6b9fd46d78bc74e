import { setTimeout as sleep } from "node:timers/promises";
import { MODEL_HOSTS } from "./model.js";
import { isHandshake, yahooStandIn } from "./yahoo.js";

export interface Network {
  fetch: typeof fetch;
  /** The longest chain of data requests, each begun after the last had ended. It needs a `dataMs` to mean much. */
  dataDepth(): number;
}

/** A `fetch` that answers for Yahoo and for both model vendors, and for which any other host is unreachable. */
export function standInNetwork({ modelMs = 0, dataMs = 0, peers = 5 } = {}): Network {
  const yahoo = yahooStandIn(peers);
  let deepest = 0;
  return {
    dataDepth: () => deepest,
    async fetch(input, init) {
      const url = new URL(String(input));
      const model = MODEL_HOSTS[url.hostname];
      if (model) {
        const thinking = sleep(modelMs);
        const reply = Response.json(model(String(init?.body)));
        await thinking;
        return reply;
      }
      const depth = deepest + (isHandshake(url) ? 0 : 1);
      if (dataMs) await sleep(dataMs);
      deepest = Math.max(deepest, depth);
      if (url.hostname.endsWith(".yahoo.com")) return yahoo(url);
      throw new TypeError("fetch failed", { cause: { code: "ENOTFOUND" } });
    },
  };
}
