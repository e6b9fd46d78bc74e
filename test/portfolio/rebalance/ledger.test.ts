import { expect, test } from "vitest";
import { Ledger } from "../../../src/portfolio/rebalance/ledger.js";

test("a sale from a fractional holding comes to its shares times its price, to the cent", () => {
  const listing = { symbol: "C", price: 64.33 };
  const ledger = new Ledger(
    { currency: "USD", positions: [{ ...listing, shares: 100.5 }], cash: 0, reserved: 0 },
    { maxPosition: 1, maxSector: 1, maxCountry: 1, minOrder: 0 },
  );
  ledger.sell({ ...listing, side: "sell", shares: 66, boardLot: 1, costRate: 0 });
  expect(ledger.trades[0].value).toBe(424_578);
  expect(ledger.cash + ledger.invested).toBe(646_517);
});
