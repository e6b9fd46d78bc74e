import type { Analyst } from "../../domain/contracts/analyst.js";
import { insiderFacts } from "../../domain/extras/insiders.js";
import { type Finding, twinOf } from "./findings.js";

/** Insiders sell for many reasons, so selling counts only when several part with this much of the company. */
const HEAVY_SELLING = { sellers: 3, netShare: -0.005 };

const insidersIn = (count: number): string => (count === 1 ? "insider" : "insiders");
const sharesWorth = (id: string, amount: number): string => (amount >= 0 ? `shares worth {${id}}` : "shares");

const buying: Finding = ({ value, say }) => {
  const [buyers, bought] = [value("insiders.buyers"), value("insiders.bought")];
  if (buyers === 0) return [say("No insider bought on the open market in 180 days.", "insiders.buyers"), 0];
  const shared = buyers > 1 && !((bought || 0) < value("insiders.sold"));
  const purchases = `{insiders.buyers} ${insidersIn(buyers)} bought ${sharesWorth("insiders.bought", bought)}`;
  const meaning = shared ? ", a shared vote of confidence" : "";
  return [say(`${purchases} on the open market in 180 days${meaning}.`), shared ? 1 : 0.5];
};

const selling: Finding = ({ value, say }) => {
  const sellers = value("insiders.sellers");
  if (sellers === 0) return [say("No insider sold on the open market in 180 days.", "insiders.sellers"), 0];
  const sales = `{insiders.sellers} ${insidersIn(sellers)} sold ${sharesWorth("insiders.sold", value("insiders.sold"))} in 180 days`;
  return value("insiders.netShare") <= HEAVY_SELLING.netShare && sellers >= HEAVY_SELLING.sellers
    ? [say(`${sales}, a net {+insiders.netShare} of the company, which is heavy selling.`), -1]
    : [say(`${sales}; sales say less than purchases, as many are planned or pay tax.`), 0];
};

/** Reads what directors and officers did with their own money. */
export const insiders: Analyst = {
  name: "insiders",
  needs: ["insiderTrades"],
  facts: ({ snapshot, facts }) => insiderFacts(snapshot, facts),
  rules: twinOf(buying, selling),
};
