import { drawChart } from "./chart.js";
import { setUpPalette } from "./palette.js";

// Whatever is put into the page here was escaped by the server.

const STOPPED = "The server does not answer. Start it again with stock-council serve, and reload this page.";

function each(selector: string, use: (element: HTMLElement) => unknown): void {
  for (const element of document.querySelectorAll<HTMLElement>(selector)) use(element);
}

/** A job's address gives whatever comes next: its cost, its result or its failure. */
function watch(live: HTMLElement): void {
  const events = new EventSource(live.dataset.events ?? "");
  events.addEventListener("progress", ({ data }) => {
    live.innerHTML = data;
  });
  events.addEventListener("state", () => {
    events.close();
    location.replace(location.pathname);
  });
  events.addEventListener("error", () => {
    live.textContent = STOPPED;
  });
  addEventListener("beforeunload", () => events.close());
}

async function load(place: HTMLElement): Promise<void> {
  const response = await fetch(place.dataset.load ?? "").catch(() => undefined);
  if (response?.ok) place.innerHTML = await response.text();
  else place.textContent = STOPPED;
}

/** "Try again" finds a form as it was sent. A browser lets no script choose the file. */
function remember(form: HTMLElement): void {
  const key = form.getAttribute("action") ?? "";
  const fields = [...form.querySelectorAll<HTMLInputElement>("select, input:not([type=file])")];
  form.addEventListener("submit", () =>
    sessionStorage.setItem(key, JSON.stringify(fields.map(({ value, checked }) => ({ value, checked })))),
  );
  const sent = location.hash === "#again" ? JSON.parse(sessionStorage.getItem(key) ?? "[]") : [];
  for (const [at, field] of fields.entries()) Object.assign(field, sent[at]);
}

each("form.form", remember);
// A job is one step of the history, so that Back leads from its result to its form.
each("[data-in-place]", (form) =>
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await fetch(form.getAttribute("action") ?? "", { method: "POST" }).catch(() => undefined);
    location.replace(location.pathname);
  }),
);
each("[data-events]", watch);
each("[data-load]", load);
each("[data-chart]", drawChart);
// The latest days are the ones to see first.
each(".heat", (map) => map.scrollTo(map.scrollWidth, 0));
each("[data-back]", (link) =>
  link.addEventListener("click", (event) => {
    if (!document.referrer) return;
    event.preventDefault();
    history.back();
  }),
);
setUpPalette();
