import { createInterface } from "node:readline";
import type { SizedOrder } from "../../domain/account/ledger.js";
import type { Approver, Seal } from "../../domain/book/approver.js";
import { counted, formatNumber, formatPercent } from "../../domain/format.js";
import { plainText } from "../../domain/text.js";

const CODE_LENGTH = 6;

type Terminal<Stream> = Stream & { isTTY?: boolean };

function linesOf({ side, shares, symbol, weight, limit, stop, target, reason }: SizedOrder): string {
  const levels = Object.entries({ limit, stop, target }).flatMap(([name, price]) =>
    price === undefined ? [] : `${name} ${formatNumber(price, 4)}`,
  );
  const terms = [
    `${formatPercent(weight)} of the book`,
    ...(limit === undefined ? ["at the market"] : []),
    ...levels,
  ];
  return `  ${side.toUpperCase()} ${counted(shares, "share")} of ${symbol}: ${terms.join(", ")}\n    ${plainText(reason)}`;
}

function question({ orders, expiresAt }: Seal, book: string, code: string): string {
  const request = `Type ${code} by ${expiresAt.slice(11, 16)} UTC to approve. Anything else sends nothing: `;
  return [
    `\nThe book ${book} would send ${counted(orders.length, "order")}:`,
    ...orders.map(linesOf),
    request,
  ].join("\n");
}

/** Shows the orders, and takes the start of their hash as the approval: no pipe or habit can give that. */
export function terminalApprover(
  input: Terminal<NodeJS.ReadableStream> = process.stdin,
  output: Terminal<NodeJS.WritableStream> = process.stderr,
): Approver {
  return {
    async ask(seal, { book, signal }) {
      if (!input.isTTY || !output.isTTY)
        return {
          approved: false,
          reason: "There is no terminal to ask at. From a script, use --approval telegram.",
        };
      const code = seal.hash.slice(0, CODE_LENGTH);
      output.write(question(seal, book, code));
      const lines = createInterface({ input, signal });
      const { value: typed } = await lines[Symbol.asyncIterator]().next();
      lines.close();
      if (typed?.trim().toLowerCase() === code) return { approved: true, hash: seal.hash, by: "terminal" };
      if (typed !== undefined) return { approved: false, reason: "What was typed is not the code." };
      output.write("\n");
      return { approved: false, reason: "No code was typed." };
    },
  };
}
