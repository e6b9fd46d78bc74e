import { statSync } from "node:fs";
import { counted } from "../../domain/format.js";
import { spaced } from "../../domain/spelling.js";
import { plainText } from "../../domain/text.js";
import { type RecordCheck, type Verification, verify } from "../../evaluation/verify.js";
import { verifySite } from "../../publish/verify.js";
import type { Flags } from "../flags.js";
import { failLater, print } from "../output.js";
import { withStore } from "../with-store.js";

type VerifyFlags = Flags & { head?: string };

/** No id has a slash. */
const isFolder = (name: string): boolean =>
  /[\\/]/.test(name) || Boolean(statSync(name, { throwIfNoEntry: false })?.isDirectory());

const MAX_DIFFERENCES = 10;

const FINDINGS: Record<RecordCheck["status"], string> = {
  verified: "matches its hash, and its facts and decision follow from its snapshot and replies.",
  otherVersion:
    "matches its hash, and its caps, sums and citations hold. An earlier release made it, and this one differs:",
  notReproduced: "FAILED: it matches its hash, but does not follow from its snapshot and replies.",
  altered: "FAILED: it has changed since it was made.",
};

function listed(differences: readonly string[]): string[] {
  const more = differences.length - MAX_DIFFERENCES;
  return [
    ...differences.slice(0, MAX_DIFFERENCES).map((difference) => `  ${difference}`),
    ...(more > 0 ? [`  --json lists ${more} more.`] : []),
  ];
}

function describe({ id, status, step, turn, differences }: RecordCheck): string[] {
  const first = turn
    ? plainText(`turn of the ${spaced(String(turn.seat))} seat in round ${turn.round}`)
    : step;
  return [
    `${plainText(id)} ${FINDINGS[status]}`,
    ...(step ? [`  The first step that differs is the ${first}.`] : []),
    ...listed(differences),
  ];
}

function describeAll({ records, digest, books = [] }: Verification): string[] {
  const journals = books.map(({ name, hash, differences: [fault] }) =>
    fault ? `Book ${name} FAILED. ${fault}` : `Book ${name} adds up. Hash ${hash}`,
  );
  if (!records.length)
    return books.length ? journals : ["No analysis is stored yet, so there is nothing to verify."];
  const exceptions = records.filter(({ status }) => status !== "verified");
  const others = exceptions.filter(({ status }) => status === "otherVersion").length;
  const counts = [
    `${records.length - exceptions.length} verified`,
    ...(others ? [`${others} intact from another release`] : []),
    `${exceptions.length - others} failed`,
  ];
  const failed = exceptions.filter(({ status }) => status !== "otherVersion");
  return [
    ...failed.flatMap(describe),
    `${counts.join(", ")}.${others ? " Give an id to see how this release differs." : ""}`,
    `Digest ${digest}`,
    ...journals,
  ];
}

async function verifyFolder(folder: string, { json, head }: VerifyFlags): Promise<void> {
  const check = await verifySite(folder, { head });
  if (!check.ok) failLater(1);
  if (json) return print(JSON.stringify(check));
  if (check.differences.length)
    return print(["FAILED", ...listed(check.differences.map((one) => plainText(one)))].join("\n"));
  const pages =
    check.pagesNeed === undefined
      ? ", and every page follows from it"
      : `. The pages are NOT CHECKED: the site says that release ${check.pagesNeed} drew them, so run verify with that release`;
  print(
    `The chain of ${counted(check.calls, "call")} is whole${head ? " and has the head that you kept" : ""}${pages}.`,
  );
  if (check.head)
    print(
      `Keep this head, and give it later with --head to see that no call has gone from the end:\n${check.head}`,
    );
}

async function verifyStored(id: string | undefined, { json }: VerifyFlags): Promise<void> {
  await withStore(async (store) => {
    const result = await verify(store, id);
    if (!result.ok) failLater(1);
    if (json) print(JSON.stringify(result));
    else if (id === undefined) print(describeAll(result).join("\n"));
    else
      for (const one of result.records)
        print([...describe(one), ...(one.hash ? [`Hash ${one.hash}`] : [])].join("\n"));
  });
}

export function action(id: string | undefined, flags: VerifyFlags): Promise<void> {
  const isSite = flags.head !== undefined || (id && isFolder(id));
  return isSite ? verifyFolder(id ?? ".", flags) : verifyStored(id, flags);
}
