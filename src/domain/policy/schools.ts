import type { z } from "zod";
import { group, positiveFraction } from "./fields.js";

export const schoolsPolicy = group("How members' tests become signals, and signals a school's stance.", {
  minKnown: positiveFraction(0.5, "A member that knows a smaller share of the tests that apply abstains."),
  minPassed: positiveFraction(0.7, "The share of its known tests that must pass for a bullish signal."),
  minFailed: positiveFraction(0.6, "The share of its known tests that must fail for a bearish signal."),
  minLean: positiveFraction(0.25, "How far from 0 a school must lean to be bullish or bearish."),
  minAgreement: positiveFraction(0.6, "This share of the schools, if none opposes, calls the contrarian."),
});
export type SchoolsPolicy = z.output<typeof schoolsPolicy>;
