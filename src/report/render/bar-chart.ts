import type { BarChart } from "../document.js";
import { shown } from "./chart-blocks.js";
import { html, type Markup } from "./markup.js";
import { extentOf, linear } from "./scale.js";

/** A row for each bar. Labels are HTML beside the drawing, so that they wrap on a phone. */
export function barChart({ title, unit, bars, reference }: BarChart): Markup {
  const fromZero = bars.some(({ value, low }) => value !== null && low === undefined);
  const values = [...bars.flatMap(({ value, low, high }) => [value, low, high]), reference?.value];
  const domain = extentOf(fromZero ? [0, ...values] : values) ?? [0, 1];
  const x = linear(domain, [1, 99]);
  const upright = (value: number, kind: string) =>
    html`<line class="${kind}" x1="${x(value)}%" x2="${x(value)}%" y1="0" y2="100%"/>`;
  const rows = bars.map(({ label, value, low, high, tone }) => {
    const figure = shown(value, unit);
    const ranged = low !== undefined && high !== undefined && Number.isFinite(low + high);
    const mark =
      value !== null &&
      figure !== null &&
      (ranged
        ? html`<line class="interval" x1="${x(low)}%" x2="${x(high)}%" y1="50%" y2="50%"/><circle cx="${x(value)}%" cy="50%" r="5"/>`
        : html`<rect x="${x(Math.min(0, value))}%" width="${Math.abs(x(value) - x(0)).toFixed(2)}%" y="25%" height="50%" rx="2"/>`);
    return html`<span>${label}</span><svg class="${tone ?? "s0"}" aria-hidden="true">${
      domain[0] <= 0 && domain[1] >= 0 && upright(0, "axis")
    }${mark}${reference && upright(reference.value, "reference")}</svg><span class="right"><b>${figure ?? "–"}</b>${
      ranged && html` <small>${shown(low, unit)} to ${shown(high, unit)}</small>`
    }</span>\n`;
  });
  return html`<figure><figcaption>${title}</figcaption><div class="bars">${rows}</div>${
    reference && html`<p class="legend">Dashed line: ${reference.label}, ${shown(reference.value, unit)}</p>`
  }</figure>`;
}
