import { formatValue } from "../../domain/format.js";
import { paragraph, table } from "../blocks.js";
import { type BarChart, type Block, type LineChart, right } from "../document.js";
import { extentOf, linear } from "./scale.js";

const STEPS = "▁▂▃▄▅▆▇█";
const SPARKLINE_LENGTH = 16;

/** A chart's value as text; `null` when it is not known. */
export function shown(value: number | null | undefined, unit: string): string | null {
  return typeof value === "number" && Number.isFinite(value) ? formatValue({ value, unit }) : null;
}

function sparkline(values: readonly number[]): string {
  // A flat line is drawn at half height, which would make nothing look like something.
  const extent = values.every((value) => value === 0) ? undefined : extentOf(values);
  const step = linear(extent ?? [0, 1], [0, STEPS.length - 1]);
  const length = Math.min(SPARKLINE_LENGTH, values.length);
  const position = linear([0, length - 1], [0, values.length - 1]);
  return Array.from(
    { length },
    (_, at) => STEPS[Math.round(step(values[Math.round(position(at))] ?? 0))],
  ).join("");
}

function lineBlocks({ title, unit, dates, series, levels = [] }: LineChart): Block[] {
  const rows = series.flatMap(({ label, values }) => {
    const known = values.filter((value): value is number => Number.isFinite(value));
    const extent = extentOf(known);
    return extent
      ? [[label, sparkline(known), ...[...extent, known.at(-1)].map((one) => shown(one, unit))]]
      : [];
  });
  return [
    paragraph(`${title}, ${dates[0]} to ${dates.at(-1)}`),
    table(["", "Path", right("Low"), right("High"), right("Last")], rows),
    paragraph(levels.map(({ label, value }) => `${label} ${shown(value, unit)}`).join(" · ")),
  ];
}

function barBlocks({ title, unit, bars, reference }: BarChart): Block[] {
  const ranged = bars.some((bar) => bar.low !== undefined);
  const against = reference ? ` (${reference.label}: ${shown(reference.value, unit)})` : "";
  return [
    paragraph(title + against),
    table(
      ["", right("Value"), ...(ranged ? [right("From"), right("To")] : [])],
      bars.map(({ label, value, low, high }) => [
        label,
        ...[value, low, high].map((one) => shown(one, unit)),
      ]),
    ),
  ];
}

/** A chart in words and figures, for a medium that cannot draw. */
export function chartBlocks(chart: LineChart | BarChart): Block[] {
  return chart.type === "lineChart" ? lineBlocks(chart) : barBlocks(chart);
}
