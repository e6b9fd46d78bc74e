import { setFlagsFromString } from "node:v8";

/** By default V8 lets the heap reach four times what is live, which a long batch would spend on garbage. */
export function limitHeapGrowth(): void {
  setFlagsFromString("--heap-growing-percent=100");
}
