import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { CouncilError, hasCode, isInputError, refuseOption } from "../domain/errors.js";
import { MAX_BYTES } from "../portfolio/files/text.js";
import { STYLE } from "../report/render/style.js";
import { Books } from "./books.js";
import type { Desk, Web } from "./desk.js";
import { Glances } from "./glances.js";
import { Jobs } from "./jobs.js";
import { books } from "./pages/books.js";
import { company } from "./pages/company.js";
import { decision, questions } from "./pages/decision.js";
import { home } from "./pages/home.js";
import { job } from "./pages/job.js";
import { lists } from "./pages/lists.js";
import { panel } from "./pages/panel.js";
import { portfolio } from "./pages/portfolio.js";
import { reports } from "./pages/reports.js";
import { runs } from "./pages/runs.js";
import { scorecard } from "./pages/scorecard.js";
import { search } from "./pages/search.js";
import { gate, headers } from "./security.js";
import { failurePage } from "./shell.js";

interface AppOptions {
  port: number;
  token: string;
  /** The folder into which the build bundled `client/`. */
  assets: URL;
}

// biome-ignore format: a list
const PAGES = [
  home, search, company, decision, questions, job, lists, books, portfolio, runs, panel, scorecard, reports,
];

const ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="#1d4f9c"/><path d="M7 21l6-7 5 4 7-9" fill="none" stroke="#fff" stroke-width="3" stroke-linecap="round" stroke-linejoin="round"/></svg>';

async function createApp(desk: Desk, jobs: Jobs, { token, assets }: AppOptions): Promise<Hono<Web>> {
  const bundled = (name: string): Promise<string> => readFile(new URL(name, assets), "utf8");
  const files = [
    ["/app.js", "text/javascript", await bundled("app.js")],
    ["/app.css", "text/css", STYLE + (await bundled("app.css"))],
    ["/icon.svg", "image/svg+xml", ICON],
  ] as const;
  const variables = { ...desk, jobs, glances: new Glances(desk.store), books: new Books(desk.store) };
  // Read now, so that the first page is as quick as the rest.
  await variables.glances.followed();
  await variables.books.all();

  const app = new Hono<Web>().use(headers, gate(token), (c, next) => {
    for (const [name, value] of Object.entries(variables)) c.set(name as keyof typeof variables, value);
    return next();
  });
  const tooLarge = new CouncilError(
    "BAD_FILE",
    "The upload is over the limit of 20 MB. Send a smaller file.",
  );
  app.use(bodyLimit({ maxSize: MAX_BYTES, onError: (c) => failurePage(c, tooLarge, 413) }));
  for (const [path, type, text] of files)
    app.get(path, (c) => c.body(text, 200, { "Content-Type": `${type}; charset=utf-8` }));
  for (const pages of PAGES) app.route("/", pages);
  app.notFound((c) =>
    failurePage(c, new CouncilError("NOT_FOUND", "There is no page at this address."), 404),
  );
  return app.onError((error, c) =>
    failurePage(c, error, hasCode(error, "NOT_FOUND") ? 404 : isInputError(error) ? 400 : 500),
  );
}

const LOOPBACK = "127.0.0.1";

/** Serves until the desk's signal fires. The `address` has the token, and `closed` waits for the last job to stop. */
export async function listen(
  desk: Desk,
  options: AppOptions,
): Promise<{ address: string; closed: Promise<void> }> {
  const { port, token } = options;
  const jobs = new Jobs(desk.run.signal);
  const app = await createApp(desk, jobs, options);
  // Left to itself it replaces `Response`, which the sources and the models' clients use too.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, LOOPBACK), "listening").catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "EADDRINUSE" ? "is in use" : `cannot be used (${error.code})`;
    refuseOption(`Port ${port} ${cause}. Choose another with --port, or --port 0 for any.`);
  });
  const address = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`;

  async function close({ signal }: Desk["run"]): Promise<void> {
    if (!signal.aborted) await once(signal, "abort");
    server.close().closeAllConnections();
    await jobs.ended();
  }
  return { address, closed: close(desk.run) };
}
