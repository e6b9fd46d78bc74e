import axe from "axe-core";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { createCouncil } from "../../src/council.js";
import { demoOptions, fillDemo } from "../../src/web/demo.js";
import { browser, chromiumPath, DESKTOP, PHONE } from "../support/browser.js";
import { scriptedCouncil } from "../support/scripted-council.js";
import { aServer, serve } from "./server.js";

const MARKUP = '<img src=x onerror="document.title=`ran`"><b>bold</b><script>document.title=`ran`</script>';

/** A tab that has been to the printed address, with a list of what goes wrong in it. */
async function open({ address, origin }, width, colorScheme = "light") {
  const page = await (await browser()).newPage({ viewport: { width, height: 800 }, colorScheme });
  onTestFinished(() => page.close());
  const faults = [];
  const fault = (what) => faults.push(`${page.url().slice(origin.length)}: ${what}`);
  page.on("console", (message) => message.type() === "error" && fault(message.text()));
  page.on("pageerror", (error) => fault(error.message));
  page.on("request", (request) => request.url().startsWith(`${origin}/`) || fault(request.url()));
  await page.addInitScript(axe.source);
  await page.goto(address);

  async function inspect() {
    const found = await page.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"], preload: false });
      return [
        ...[...document.querySelectorAll("html, .side")].flatMap((part) =>
          part.scrollWidth > part.clientWidth ? `sideways scroll in ${part.localName}` : [],
        ),
        ...violations
          .filter(({ impact }) => impact === "serious" || impact === "critical")
          .map(({ id, nodes }) => `${id} at ${nodes[0].html.slice(0, 150)}`),
      ];
    });
    found.forEach(fault);
  }
  return { page, faults, inspect };
}

/** "/runs/ab12/changes" as "/runs/…/changes". */
const kindOf = (path) => path.split("?")[0].replace(/(\/[^/]+)\/[^/]+/g, "$1/…");

describe.skipIf(!chromiumPath)("the web app in Chromium", () => {
  let demo: Awaited<ReturnType<typeof serve>>;
  /** One address of each kind that links lead to. Reports are all of different kinds. */
  const pages = new Map();

  beforeAll(async () => {
    demo = await serve(createCouncil(await demoOptions()), fillDemo);
    const tickers = "KESTREL.L LUMENWERK.DE";
    for (const form of ["/screen", "/compare", "/rebalance"]) await demo.submit(form, { tickers });
    pages.set("/", "/").set("found", "/search?q=kes").set("new", "/companies/NEW.L");
    for (const path of pages.values()) {
      if (path.endsWith("/questions")) await demo.submit(path, { question: "What is the debt?" });
      const { status, html } = await demo.visit(path);
      expect(status, path).toBe(200);
      for (const [, href] of html.matchAll(/<a [^>]*href="(\/[^"]*)"(?! download)/g)) {
        const kind = href.startsWith("/reports/") ? href : kindOf(href);
        if (!pages.has(kind)) pages.set(kind, href.replaceAll("&amp;", "&"));
      }
    }
  }, 240_000);
  afterAll(() => demo?.stop());

  it("links to every kind of page", () => {
    expect([...new Set([...pages.values()].map(kindOf))].sort()).toEqual([
      ...[
        "/",
        "/backtests",
        "/books",
        "/books/…",
        "/books/…/cycles/…",
        "/companies/…",
        "/compare",
        "/panel",
        "/portfolio",
      ],
      ...["/reports/…", "/runs", "/runs/…", "/runs/…/changes", "/runs/…/evidence", "/runs/…/questions"],
      ...["/runs/…/questions/…", "/scorecard", "/screen", "/search"],
    ]);
  });

  it.each([
    [PHONE, "dark"],
    [DESKTOP, "light"],
  ])(
    "has no error, outside request, sideways scroll or serious axe finding at %i pixels, %s",
    async (width, scheme) => {
      const { page, faults, inspect } = await open(demo, width, scheme);
      for (const path of pages.values()) {
        await page.goto(demo.origin + path);
        if (path.startsWith("/search?")) await page.getByText("United Kingdom").waitFor();
        await inspect();
      }
      await page.getByRole("link", { name: "Go to…" }).click();
      await page.getByRole("option").first().waitFor();
      await inspect();
      expect(faults).toEqual([]);
    },
    400_000,
  );

  it("would notice an inline script, sideways scroll and a button with no name", async () => {
    const { page, faults, inspect } = await open(await aServer(), PHONE);
    await page.evaluate(() => {
      const [script, button] = ["script", "button"].map((tag) => document.createElement(tag));
      script.text = "document.title = 'ran'";
      button.style.width = "900px";
      document.body.append(script, button);
    });
    await inspect();
    expect(faults.join("\n")).toMatch(/Content Security Policy.*sideways scroll.*button-name/s);
  });

  it("goes by keyboard through the palette to a company, and by a verdict on its chart to the decision", async () => {
    const { page, faults } = await open(demo, DESKTOP);
    await page.keyboard.press("Control+k");
    await page.keyboard.type("lumen");
    await page.keyboard.press("Enter");
    await page.waitForURL("**/companies/LUMENWERK.DE");
    const [latest] = await demo.store.history({ symbol: "LUMENWERK.DE", limit: 1 });
    expect(await page.locator(".uplot canvas").count()).toBe(1);
    await page
      .getByRole("link", { name: `${latest.action} on ${latest.asOf}` })
      .first()
      .press("Enter");
    await page.waitForURL("**/runs/*");
    expect(await page.locator("h1").textContent()).toContain("Lumenwerk");
    expect(faults).toEqual([]);
  });

  it("shows the cost, then the seats live, then the decision, with a model's markup as text", async () => {
    let release = () => {};
    const held = new Promise((resolve) => {
      release = resolve;
    });
    const reckless = async ({ seat }, reply) => {
      if (seat === "bear") await held;
      return JSON.stringify(reply).replaceAll(
        "On balance",
        `${JSON.stringify(MARKUP).slice(1, -1)} On balance`,
      );
    };
    const server = await aServer([], (store) => scriptedCouncil({ store }, reckless).council);
    const { page, faults, inspect } = await open(server, PHONE);
    const asText = async () => {
      await page.getByText(MARKUP).first().waitFor();
      expect(await page.locator("main :is(img, script)").count()).toBe(0);
      expect(await page.title()).not.toBe("ran");
      await inspect();
    };
    await page.goto(`${server.origin}/companies/KESTREL.L`);
    await page.getByRole("button", { name: "Run the council" }).click();
    await page.getByText("Likely cost").waitFor();
    await inspect();
    await page.getByRole("button", { name: "Go on" }).click();
    await page.getByText("5 of 12 seats").waitFor();
    const lines = await page
      .locator(".live td:first-child")
      .evaluateAll((names) =>
        names.map((name) =>
          Math.round(name.clientHeight / Number.parseFloat(getComputedStyle(name).lineHeight)),
        ),
      );
    expect(new Set(lines)).toEqual(new Set([1]));
    await asText();
    release();
    await page.waitForURL("**/runs/*");
    await asText();
    await page.goBack();
    expect(page.url()).toBe(`${server.origin}/companies/KESTREL.L`);

    await page.goto(`${server.origin}/compare`);
    await page.getByLabel("2 to 20 tickers").fill("KESTREL.L HALCYON.AX");
    await page.getByLabel("May buy").selectOption("open");
    await page.getByRole("button", { name: "Compare" }).click();
    await page.getByRole("button", { name: "Cancel" }).click();
    await page.getByRole("link", { name: "Try again" }).click();
    await page.waitForURL("**/compare#again");
    expect(await page.getByLabel("2 to 20 tickers").inputValue()).toBe("KESTREL.L HALCYON.AX");
    expect(await page.getByLabel("May buy").inputValue()).toBe("open");
    expect(faults).toEqual([]);
  }, 120_000);
});
