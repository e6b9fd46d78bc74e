import type { CheckStatus } from "../../domain/checks.js";
import type { Instrument } from "../../domain/dossier.js";
import { counted, formatMoney, formatNumber } from "../../domain/format.js";
import { toQuoted } from "../../domain/listing/money.js";
import type { Action, Claim } from "../../domain/reports.js";
import type { Usage } from "../../domain/turns.js";
import type { Figure, Span, Tone } from "../document.js";

export const ACTION_TONES: Record<Action, Tone> = { BUY: "good", HOLD: "warn", SELL: "bad" };

export const STATUSES: Record<CheckStatus, { mark: string; tone: Tone }> = {
  pass: { mark: "✓", tone: "good" },
  fail: { mark: "✗", tone: "bad" },
  unknown: { mark: "?", tone: "warn" },
};

export const cited = ({ text, evidence, quote }: Claim & { quote?: string }): Span => ({
  text: quote && !text.includes(quote) ? `${text} «${quote}»` : text,
  cites: evidence,
});

/** A sum in an account, to the cent. */
export function amountOf(amount: number, currency: string): string {
  return formatMoney(Math.round(amount * 100) / 100, currency);
}

/** With its trailing zeros, so that a column lines up. */
export function fixed(value: number, digits: number): string {
  const [whole = "", fraction = ""] = formatNumber(value, digits).split(".");
  return digits ? `${whole}.${fraction.padEnd(digits, "0")}` : whole;
}

/** What models cost. An unknown price is never shown as nothing. */
export function costText(costUsd: number | null): string {
  if (costUsd === null) return "cost unknown";
  return costUsd > 0 && costUsd < 0.0001
    ? "under USD 0.0001"
    : `USD ${costUsd.toFixed(costUsd && costUsd < 1 ? 4 : 2)}`;
}

export const spendOf = ({ calls, costUsd }: Usage): string =>
  `${counted(calls, "model call")} · ${costText(costUsd)}`;

export function durationOf(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** A price as a broker's ticket wants it, with every digit of its tick; for a pence in pounds as well. */
export function ticketPrice(
  price: number,
  { currency, quotedIn }: Instrument,
): Pick<Figure, "value" | "note"> {
  const major = `${currency} ${formatNumber(price, 6).replace(/\.\d$/, "$&0")}`;
  if (quotedIn === currency) return { value: major };
  const minor = formatNumber(toQuoted(price, quotedIn), 4);
  return { value: currency === "GBP" ? `${minor}p` : `${minor} ${quotedIn}`, note: major };
}
