import type { z } from "zod";
import type { Dossier } from "../domain/dossier.js";
import type { Mandate } from "../domain/mandate.js";
import type { Report } from "../domain/reports.js";
import type { Turn } from "../domain/turns.js";
import type { Brief } from "./brief.js";

export type Spoken = Pick<Turn, "seat" | "round" | "report">;

/** What is on the table when a seat's turn comes. */
export interface Table {
  dossier: Dossier;
  mandate: Mandate;
  /** The earlier turns, in the order of the agenda. */
  turns: readonly Spoken[];
  round: number;
  /** Each analyst's weight, where they are not equal. */
  weights?: Record<string, number>;
}

/** One member of the council. Its prompt is `prompts/<name>.md` unless it brings its own. */
export interface Seat<Result extends Report = Report> {
  name: string;
  prompt?: string;
  /** False when there is nothing to judge, so that no model is called. */
  hasData?(table: Table): boolean;
  /** Writes what the model is shown. */
  show(brief: Brief, table: Table): void;
  /** The schema of the model's reply, with the bounds that hold at this table. */
  reply(table: Table): z.ZodType<Result>;
  /** The rules twin. */
  rules(table: Table): Result;
}
