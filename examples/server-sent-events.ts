// A run streamed to a browser's EventSource, on fictional companies. Drop `sources` for real ones.
// npx tsx examples/server-sent-events.ts [PORT]
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { CouncilError, createCouncil, demoSource } from "stock-council";

const council = createCouncil({ sources: [demoSource()], model: "rules" });

const server = createServer(async (request, response) => {
  const ticker = new URLSearchParams(request.url?.split("?")[1]).get("ticker") ?? "";
  const send = (type: string, data: unknown) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify(data)}\n\n`);

  // A reader who closes the page stops the run, and the spending on it.
  const reading = new AbortController();
  response.on("close", () => reading.abort());
  response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-store" });

  try {
    for await (const event of council.stream(ticker, { signal: reading.signal })) send(event.type, event);
  } catch (error) {
    if (error instanceof CouncilError) send("failure", { code: error.code, message: error.message });
    else console.error(error);
  }
  // An EventSource reconnects when a stream ends, which would start another run: close it on this event.
  send("end", {});
  response.end();
});

server.listen(Number(process.argv[2] ?? 8787), "127.0.0.1", () => {
  const { port } = server.address() as AddressInfo;
  console.log(`curl -N "http://127.0.0.1:${port}/?ticker=KESTREL.L"`);
});
