import type { Analyst } from "../../domain/contracts/analyst.js";
import { filings } from "./filings.js";
import { insiders } from "./insiders.js";
import { macro } from "./macro.js";
import { optionMarket } from "./options.js";
import { shortInterest } from "./short-interest.js";

/** The built-in analysts that sit only when they are asked for. */
export const ADDED_ANALYSTS: readonly Analyst[] = [macro, optionMarket, insiders, shortInterest, filings];

/** The name by which one is asked for. A dotted id leaves its last word free for a user's own analyst. */
export const choiceOf = ({ name }: Analyst): string => name.slice(name.indexOf(".") + 1);
