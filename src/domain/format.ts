import type { Fact } from "./facts.js";

const SCALES = [
  [1e12, "trillion"],
  [1e9, "billion"],
  [1e6, "million"],
] as const;

/** A size as a whole number of its last decimal place. */
function inUnitsOf(size: number, decimals: number): number {
  const product = size * 10 ** decimals;
  if (product < 1e9 && Math.abs((product % 1) - 0.5) > 1e-3) return Math.round(product);
  // Near a half, shifting the point in the text rounds 1.005 up, as a reader would, where multiplying would not.
  const [digits, exponent] = size.toExponential().split("e");
  return Math.round(Number(`${digits}e${Number(exponent) + decimals}`));
}

/** Grouped by thousands, with at most this many decimals and no trailing zeros. `Intl` takes 20 ms to start. */
export function formatNumber(value: number, decimals = 2): string {
  if (!(Math.abs(value) < 1e21)) return String(value);
  const scaled = inUnitsOf(Math.abs(value), decimals);
  const text = String(BigInt(scaled)).padStart(decimals + 1, "0");
  const whole = text.slice(0, text.length - decimals).replace(/\B(?=(\d{3})+$)/g, ",");
  const fraction = text.slice(text.length - decimals).replace(/0+$/, "");
  return `${value < 0 && scaled ? "-" : ""}${whole}${fraction && `.${fraction}`}`;
}

function formatLarge(value: number, decimals: number): string {
  const scale = SCALES.find(([size]) => Math.abs(value) >= size);
  return scale ? `${formatNumber(value / scale[0])} ${scale[1]}` : formatNumber(value, decimals);
}

export function formatPercent(fraction: number): string {
  return `${formatNumber(fraction * 100, Math.abs(fraction) < 0.1 ? 2 : 1)}%`;
}

/** "GBP 7.835", "USD 1,250.50", "INR 12.43 trillion". */
export function formatMoney(amount: number, currency: string): string {
  const size = Math.abs(amount);
  const usual = size < 0.1 ? 5 : size < 1 ? 3 : size < 100_000 ? 2 : 0;
  // A price on a fine tick keeps all its digits; a computed amount does not pretend to them.
  const finest = size < 1 ? 5 : size < 100 ? 3 : usual;
  const digits = formatLarge(amount, Math.abs(size - Number(size.toFixed(finest))) < 1e-9 ? finest : usual);
  return `${currency} ${digits.replace(/\.\d$/, "$&0")}`;
}

/** A value as people, and models, read it. */
export function formatValue({ value, unit }: Pick<Fact, "value" | "unit">): string {
  if (typeof value === "string") return value;
  if (/^[A-Z]{3}$/.test(unit)) return formatMoney(value, unit);
  const decimals = Math.abs(value) < 0.01 ? 4 : Math.abs(value) < 10 ? 2 : 1;
  switch (unit) {
    case "fraction":
      return formatPercent(value);
    case "count":
      return formatLarge(value, 0);
    case "days":
      return `${formatNumber(value, 1)} ${value === 1 ? "day" : "days"}`;
    case "multiple":
    case "number":
      return formatNumber(value, decimals);
    default:
      return `${formatNumber(value, decimals)} ${unit}`;
  }
}

/** "1 share", "2,500 shares". */
export function counted(count: number, noun: string): string {
  return `${formatNumber(count, 6)} ${noun}${count === 1 ? "" : "s"}`;
}
