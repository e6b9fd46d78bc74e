import type { Notes } from "../domain/contracts/store.js";
import type { Night } from "../domain/watch/night.js";

const LATEST = "latest night";

/** The night of that evening, or else the last that was run. */
export async function readNight(notes: Notes, evening?: string): Promise<Night | undefined> {
  const text = await notes.get(`night:${evening ?? (await notes.get(LATEST))}`);
  return text === undefined ? undefined : JSON.parse(text);
}

/** The last night before that evening that gave any verdict. */
export async function nightBefore(notes: Notes, evening: string): Promise<Night | undefined> {
  for (const key of (await notes.keys("night:")).filter((one) => one < `night:${evening}`).reverse()) {
    const night = await readNight(notes, key.slice("night:".length));
    if (night?.verdicts.length) return night;
  }
  return undefined;
}

/** Makes this the latest night, and gives what stores it as it then stands. Writes keep their order. */
export async function keepNight(notes: Notes, night: Night): Promise<() => Promise<void>> {
  const write = (): Promise<void> => notes.set(`night:${night.night}`, JSON.stringify(night));
  await write();
  await notes.set(LATEST, night.night);
  let last = Promise.resolve();
  return () => {
    last = last.then(write, write);
    return last;
  };
}
