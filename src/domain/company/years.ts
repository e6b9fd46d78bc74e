import { YEARS } from "../catalogue/comparisons.js";
import { FactSheet, type Findings } from "../facts.js";
import { per } from "../statistics.js";
import type { Financials } from "./financials.js";
import { isBreak, movedIntoRevenue } from "./growth.js";
import { isFinancial } from "./kind.js";
import { lostInvestments } from "./lost-investments.js";
import { keepMeaningful, suits } from "./meaningful.js";
import { type Period, SAME_PERIOD_DAYS } from "./periods.js";
import type { Measures } from "./ratios.js";

const YEARS_SHOWN = 4;

/** A year's margins and returns, without those that a small base spoils. */
function ratiosOf(period: Period): Measures {
  const {
    revenue,
    operatingIncome,
    netIncome,
    underlyingIncome = netIncome,
    equity,
    assets,
  } = period.figures;
  const measure = (value: number) => (Number.isNaN(value) ? undefined : { value, period });
  const measures = {
    operatingMargin: measure(per(operatingIncome, revenue)),
    netMargin: measure(per(underlyingIncome, revenue)),
    roe: measure(per(underlyingIncome, equity)),
    roa: measure(per(underlyingIncome, assets)),
    equityToAssets: measure(per(equity, assets)),
  };
  keepMeaningful("general", measures);
  return measures;
}

/** The latest financial years of one source in one currency, newest first. */
export function yearsOf({ history }: Financials): Period[] {
  const years = history.filter(
    ({ year, figures }) => year && (figures.revenue ?? figures.netIncome) !== undefined,
  );
  const [newest] = years;
  const alike = years.filter(
    ({ source, currency }) => source === newest?.source && currency === newest.currency,
  );
  return alike.slice(0, YEARS_SHOWN);
}

/** Four years of the lines that suit the kind of company, in the currency of its accounts. A disputed profit has no ratios. */
export function yearFacts(financials: Financials, disputed?: Period): Findings {
  const { subject, rates, kind } = financials;
  const sheet = new FactSheet(YEARS, { ...subject, source: "" });
  const years = yearsOf(financials);
  // A holding company's stakes are not cash, so there it is the earlier years that mislead.
  const holds = kind === "holding";
  const narrowed = years.map((period, at) => lostInvestments(period, years[at + 1]));
  const recounted = years.find(({ figures }, at) => {
    const before = years[at + 1]?.figures ?? {};
    // A bank earns on its assets, so its revenue cannot double without them.
    return kind === "bank" ? isBreak(before, figures) : movedIntoRevenue(before, figures);
  });
  if (recounted) {
    const reason = `Revenue before the year to ${recounted.end} is left out of the table of years: the other lines suggest that the source then began to count more in it.`;
    sheet.gap("fundamentals.revenueYear", reason);
  }
  for (const [index, period] of years.entries()) {
    const { end, source, currency, figures } = period;
    const { revenue, netIncome, underlyingIncome } = figures;
    const { operatingMargin, netMargin, roe, roa, equityToAssets } = ratiosOf(period);
    const doubted = disputed && Math.abs(disputed.day - period.day) <= SAME_PERIOD_DAYS;
    const ratios = {
      operatingMargin: suits(kind, "operatingMargin") ? operatingMargin?.value : undefined,
      ...(!doubted && { netMargin: netMargin?.value, roe: roe?.value, roa: roa?.value }),
      equityToAssets: isFinancial(kind) ? equityToAssets?.value : undefined,
    };
    if (narrowed[index]) {
      const reason = holds
        ? `Cash before ${end} is left out of the table of years: it was mostly investments, which the source no longer counts as cash.`
        : `Cash at ${end} is left out of the table of years: it lacks most of the year before's short-term investments, which the source now omits or files as long-term.`;
      sheet.gap("fundamentals.cashYear", reason);
    }
    const unlike = holds ? narrowed.slice(0, index).includes(true) : narrowed[index];
    const amounts = {
      revenue,
      netIncome,
      underlyingIncome: years.some(({ oneOffs }) => oneOffs) ? underlyingIncome : undefined,
      freeCashFlow: suits(kind, "freeCashFlow") ? figures.freeCashFlow : undefined,
      cash: unlike ? undefined : figures.cash,
      debt: figures.debt,
    };
    if (recounted && period.day < recounted.day) amounts.revenue = ratios.netMargin = undefined;
    // Amounts whose currency is in doubt are withheld; their ratios hold in any.
    for (const [line, value] of Object.entries({ ...(rates.has(currency) && amounts), ...ratios })) {
      const id = `fundamentals.${line}YearN` as keyof typeof YEARS;
      const label = `${YEARS[id][0]}, year to ${end.slice(0, 7)}`;
      sheet.add(id, value, { number: index + 1, label, dated: true, asOf: end, source, currency });
    }
  }
  return sheet;
}
