import type { Catalogue } from "../facts.js";

export const MEMORY = {
  "memory.previous": [
    "This company on an earlier day",
    "text",
    "The last decision with an earlier as-of day, and its outcome if that was known",
  ],
  "memory.caseN": [
    "Another company on an earlier day",
    "text",
    "The nearest past situations, one for each company, and their outcomes if those were known",
  ],
} as const satisfies Catalogue;
