import { Hono } from "hono";
import { z } from "zod";
import { refuseOption } from "../../domain/errors.js";
import { formatNumber } from "../../domain/format.js";
import { validTicker } from "../../domain/listing/symbols.js";
import type { Portfolio } from "../../domain/mandate.js";
import { distinctTickers } from "../../portfolio/read-tickers.js";
import { rebalance } from "../../portfolio/rebalance.js";
import { amountOf } from "../../report/analysis/wording.js";
import { aside, list, section, table, tickerLink, untitled } from "../../report/blocks.js";
import { right, type Section } from "../../report/document.js";
import { rebalancingDocument } from "../../report/portfolio/rebalance.js";
import { html } from "../../report/render/markup.js";
import { dayText, verdictSpan } from "../cells.js";
import type { Visit, Web } from "../desk.js";
import { form, input, posted, upload } from "../forms.js";
import { forgetPortfolio, importedPortfolio, importPortfolio, tickersIn } from "../holdings.js";
import { fragment, page } from "../shell.js";
import { costOfRuns, THESIS_FIELD, termsOf } from "../terms.js";
import { startJob } from "./job.js";
import { EXCHANGE_FIELD, listForm, tickersField } from "./lists.js";
import { earlier, keepPage } from "./reports.js";

async function holdingsSection(c: Visit, { holdings = [], cash = {} }: Portfolio): Promise<Section> {
  const latest = new Map((await c.var.glances.followed()).map((run) => [run.symbol, run]));
  const rows = holdings.map(({ ticker, shares, purchasePrice, stop }) => {
    const symbol = validTicker(ticker);
    const run = latest.get(symbol ?? "");
    const standing = run ? [verdictSpan(run), dayText(run)] : [null, null];
    return [symbol ? tickerLink(symbol) : ticker, ...standing, formatNumber(shares, 6), purchasePrice, stop];
  });
  const balances = Object.entries(cash).map(([currency, amount]) => amountOf(amount, currency));
  return section(
    "Holdings",
    table(["Ticker", "Verdict", "As of", ...["Shares", "Bought at", "Stop"].map(right)], rows),
    holdings.some(({ purchasePrice, stop }) => purchasePrice || stop) &&
      aside("Prices are in each listing's own currency: pounds, say, and not pence."),
    balances.length > 0 && aside(`Cash: ${balances.join(", ")}`),
  );
}

const IMPORT_FORM = form("/portfolio", "Import", [
  input("file", "A broker's export, or a CSV or JSON file", { type: "file", required: true, wide: true }),
  EXCHANGE_FIELD,
]);

export const portfolio = new Hono<Web>()
  .get("/portfolio", async (c) => {
    const imported = await importedPortfolio(c.var);
    const held = imported?.portfolio ?? c.var.run.portfolio;
    if (!held) {
      const subtitle =
        "Import your holdings and cash. The council then sizes its orders for them, and can rebalance them.";
      const example = aside(
        "A CSV needs two columns, ticker and shares. The file stays on this machine, and can be up to 20 MB.",
      );
      return page(c, { title: "Portfolio", subtitle, sections: [untitled(example)], tools: IMPORT_FORM });
    }
    const subtitle = imported
      ? `Imported on ${imported.importedOn}. ${imported.summary[0]}`
      : "As the server was given it.";
    const sections = [await holdingsSection(c, held), section("To check", list(imported?.warnings ?? []))];
    const after = html`<section><h2>Rebalance</h2><p>The council reviews each holding, and proposes one list of orders. Nothing is sent anywhere.</p>
${form("/rebalance", "Rebalance", [tickersField(c, "Others that it may buy"), THESIS_FIELD])}</section>
${fragment(await earlier(c.var, "rebalance"))}
<section><h2>Import another</h2>${IMPORT_FORM}${
      imported &&
      html`<form method="post" action="/portfolio/forget"><button>Forget this portfolio</button></form>`
    }</section>`;
    return page(c, { title: "Portfolio", subtitle, sections, after });
  })
  .post(async (c) => {
    const { file, exchange } = await posted(c, z.object({ file: upload, exchange: z.string().optional() }));
    return startJob(c, "Importing a portfolio", "/portfolio", async ({ signal }) => {
      await importPortfolio(c.var, file, { exchange, signal });
      return "/portfolio";
    });
  })

  .post("/portfolio/forget", async (c) => {
    await forgetPortfolio(c.var);
    return c.redirect("/portfolio", 303);
  })

  .post("/rebalance", async (c) => {
    const { tickers: candidates, thesis } = await posted(c, listForm);
    const { portfolio: held, ...terms } = await termsOf(c.var, thesis);
    if (!held) refuseOption("A rebalance needs your holdings and cash. Import a portfolio first.");
    const { length } = distinctTickers([...tickersIn(held), ...candidates]);
    return startJob(c, "Rebalancing", "/portfolio", async (job) => {
      await job.confirm(costOfRuns(c.var, length));
      const result = await rebalance(c.var.council, held, { ...terms, ...job.batch(length), candidates });
      return keepPage(c.var, { kind: "rebalance", document: rebalancingDocument(result), result });
    });
  });
