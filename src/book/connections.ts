import type { Approver } from "../domain/book/approver.js";
import type { Broker } from "../domain/book/broker.js";
import type { BrokerName } from "../domain/book/names.js";
import type { Notes, Store } from "../domain/contracts/store.js";
import { CouncilError, refuseOption } from "../domain/errors.js";
import type { Engine } from "../engine.js";
import type { Env } from "../options/variables.js";

/** What a broker or an approver outside this process is made from. */
export interface ServiceAccess {
  env: Env;
  fetch?: typeof fetch;
  notes: Notes;
}

export function storeOf(engine: Engine, scope?: string): Store {
  const { store } = engine.within(scope);
  return store ?? refuseOption("A book lives in a store. Give the council one: createCouncil({ store }).");
}

export function connectionOf(
  { options: { env = process.env, fetch } }: Engine,
  { notes }: Store,
): ServiceAccess {
  return { env, fetch, notes };
}

/** Any value but a plain "no" stops everything, so that a misspelt "yes" does too. */
export function refuseIfKilled(env: ServiceAccess["env"]): void {
  if (/^(|0|false|no|off)$/i.test(env.KILL_SWITCH?.trim() ?? "")) return;
  throw new CouncilError(
    "ABORTED",
    "KILL_SWITCH is set, so no model or broker was called. Unset it to run a cycle.",
  );
}

/** Nothing for the local one, which is the journal. */
export async function brokerFor(name: BrokerName, connection: ServiceAccess): Promise<Broker | undefined> {
  return name === "local" ? undefined : (await import("../tools/alpaca/broker.js")).alpaca(connection);
}

export async function approverNamed(
  name: "terminal" | "telegram",
  connection: ServiceAccess,
): Promise<Approver> {
  if (name === "terminal") return (await import("./approval/terminal.js")).terminalApprover();
  return (await import("./approval/telegram.js")).telegramApprover(connection);
}
