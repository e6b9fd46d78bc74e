import { ExtendedCookieJar } from "yahoo-finance2/lib/cookieJar";
import { _getCrumb } from "yahoo-finance2/lib/getCrumb";
import type { Http } from "../../domain/contracts/source.js";
import { HttpFailure } from "../../http/failure.js";

const MAX_HOPS = 5;

/** What Yahoo wants with most requests. */
export interface Credentials {
  cookie: string;
  crumb: string;
}

const ignore = (): void => {};
const SILENT = { info: ignore, warn: ignore, error: ignore, debug: ignore, dir: ignore };

/**
 * From the EU, the cookie page redirects to a consent host. The library handles the form that this may lead to,
 * and throws when it leads straight back. So that way is followed here, for its cookies, and the library is shown its end.
 */
function pastConsent(http: Http, jar: ExtendedCookieJar): typeof fetch {
  return async (input, init) => {
    let url = new URL(String(input));
    let response = await http.fetch(url.href, init);
    const isConsent = url.hostname === "guce.yahoo.com" && url.pathname === "/consent";
    if (!isConsent || response.headers.get("location")?.includes("collectConsent")) return response;
    for (let hop = 0; ; hop++) {
      for (const cookie of response.headers.getSetCookie()) {
        await jar.setCookie(cookie, url.href, { ignoreError: true });
      }
      const location = response.headers.get("location");
      if (!location || hop === MAX_HOPS) break;
      url = new URL(location, url);
      if (!url.hostname.endsWith(".yahoo.com")) break;
      const headers = new Headers(init?.headers);
      headers.set("cookie", await jar.getCookieString(url.href));
      response = await http.fetch(url.href, { headers, redirect: "manual" });
    }
    return new Response();
  };
}

/**
 * A new cookie and crumb, by yahoo-finance2's handshake. Its modules are not used: they bring large schemas to load,
 * drop currencies and true zeros, and print the replies that they find odd.
 */
export async function handshake(http: Http): Promise<Credentials> {
  const jar = new ExtendedCookieJar();
  const asking = _getCrumb(jar, pastConsent(http, jar), {}, SILENT, undefined, undefined, true);
  const crumb = await asking.catch((error: unknown) => {
    if (error instanceof HttpFailure) throw error;
  });
  if (!crumb) throw new HttpFailure("invalid", "it gave no session cookie");
  // A page taken for a crumb would be sent with every later request.
  if (/[<\s]/.test(crumb)) throw new HttpFailure("invalid", "it sent a web page, not data");
  return { crumb, cookie: await jar.getCookieString("https://query2.finance.yahoo.com", { allPaths: true }) };
}
