import { refuseOption } from "../errors.js";

/** A ticker's time in an index. `until` is the day of its removal, and so the first on which it is no member. */
export interface Spell {
  ticker: string;
  from: string;
  until?: string;
}

/** Who was in an index on each day from `from` to `to`. */
export interface Members {
  from: string;
  to: string;
  spells: Spell[];
}

/**
 * The members on a day, sorted. With `named` tickers, those of them that are members.
 *
 * @throws `BAD_OPTION` for a day that the list does not cover.
 * @example await screen(council, membersOn(await readMembers("sp500.csv"), "2024-03-01"), { asOf: "2024-03-01" });
 */
export function membersOn(
  { from, to, spells }: Members,
  day: string,
  named: readonly string[] = [],
): string[] {
  if (day < from || day > to) {
    const remedy =
      day > to
        ? `, or add the changes since. A row with only a day, "${day},,", says that there were none`
        : "";
    refuseOption(
      `The members are known from ${from} to ${to}, and not on ${day}. Give a day between those${remedy}.`,
    );
  }
  const isIn = ({ ticker, from, until }: Spell): boolean =>
    from <= day && !(until && until <= day) && (!named.length || named.includes(ticker));
  return [...new Set(spells.filter(isIn).map(({ ticker }) => ticker))].sort();
}
