import { setTimeout as sleep } from "node:timers/promises";

/** A timer of 1 ms that fires within this many shows that nothing else was waiting for the processor. */
const QUIET_MS = 4;
/** The longest that one caller is held, however busy the process is. */
const PATIENCE_MS = 250;

async function lull(): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let before = performance.now(); before < deadline; before = performance.now()) {
    await sleep(1);
    if (performance.now() - before < QUIET_MS) return;
  }
}

/**
 * Lets callers through one at a time, when the event loop has caught up. Runs that start together stay in step:
 * they all want the processor at once, and then all wait for a model at once. The pause also gives Ctrl-C and
 * timers their turn, which work on cached data never would.
 */
export function turnstile(): () => Promise<void> {
  let last = Promise.resolve();
  return () => {
    last = last.then(lull);
    return last;
  };
}
