import type { Models } from "../domain/contracts/models.js";
import type { Cache, Pacer } from "../domain/contracts/store.js";
import { refuseOption } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import { sum } from "../domain/statistics.js";
import type { CouncilOptions } from "../options/council.js";
import { ask } from "./ask.js";
import { Budget, TYPICAL_INPUT } from "./budget.js";
import type { Mode } from "./catalogue.js";
import { type Chosen, consultantFor, defaultChoice, type ModelChoice, parseChoice } from "./choice.js";
import { createEndpoint, type Endpoint } from "./endpoint.js";
import type { Access } from "./providers.js";

type Setting = CouncilOptions & Access & { mode: Mode; cache?: Cache; pacer?: Pacer };

/** The models of one council. Throws `BAD_OPTION` at once for a bad choice, and loads no client yet. */
export function createModels(setting: Setting): Required<Models> {
  const { mode, env, cache, budgetUsd } = setting;
  const budget = budgetUsd === undefined ? undefined : new Budget(budgetUsd);
  const shared = { ...setting, budget, gates: new Map() };
  const endpoints = new Map<unknown, Endpoint>();

  /** Each distinct model has one. */
  function endpointOf(chosen?: Chosen): Endpoint | undefined {
    if (!chosen) return undefined;
    const key = chosen.own ?? `${chosen.provider}:${chosen.id}`;
    if (!endpoints.has(key)) endpoints.set(key, createEndpoint(chosen, shared));
    return endpoints.get(key);
  }

  const endpointFor = (choice: ModelChoice) => endpointOf(parseChoice(choice, mode));
  const main = parseChoice(setting.model ?? defaultChoice(env), mode);
  const everySeat = endpointOf(main);
  const fallback = endpointFor(setting.fallbackModel ?? "rules");
  const seats = new Map(Object.entries(setting.seats ?? {}).map(([seat, one]) => [seat, endpointFor(one)]));
  if (setting.consultant && !seats.has("consultant")) {
    seats.set("consultant", endpointOf(consultantFor(main, mode, env)));
  }
  const seated = (seat: string) => (seats.has(seat) ? seats.get(seat) : everySeat);
  const typicalCost = (seat: string) => seated(seat)?.estimate(TYPICAL_INPUT) ?? 0;
  let tickets = 0;

  return {
    nameFor: (seat) => seated(seat)?.name,
    versionFor(seat) {
      const asked = [seated(seat), fallback].flatMap((endpoint) => endpoint ?? []);
      return asked.every(({ settings }) => settings)
        ? hashOf(asked.map(({ name, settings }) => [name, settings]))
        : undefined;
    },
    preload() {
      for (const endpoint of [everySeat, ...seats.values()]) endpoint?.load().catch(() => undefined);
    },
    ticket() {
      const number = ++tickets;
      return { number, expect: (calls) => budget?.expect(number, sum(calls.map(typicalCost))) };
    },
    estimate(seat, inputTokens) {
      const endpoint = seated(seat);
      return endpoint ? endpoint.estimate(inputTokens) : 0;
    },
    async ask(call) {
      const endpoint =
        seated(call.seat) ?? refuseOption(`No model has the ${call.seat} seat: its twin does.`);
      return ask(call, endpoint, fallback === endpoint ? undefined : fallback, cache);
    },
  };
}
