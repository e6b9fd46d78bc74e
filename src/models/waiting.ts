import { unlessAborted } from "../domain/waiting.js";

/** Waits, or rejects when the signal aborts. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, Math.ceil(ms));
  });
  return unlessAborted(elapsed, signal).finally(() => clearTimeout(timer));
}
