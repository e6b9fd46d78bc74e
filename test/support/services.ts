import { randomUUID } from "node:crypto";
import pg from "pg";
import { afterAll } from "vitest";
import { findServices } from "./find-services.js";

/**
 * Each of these is undefined where its service is absent: use `describe.skipIf(!postgresUrl)`.
 * The global set-up says what is missing, and fails instead under REQUIRE_SERVICES=1.
 */
const found = findServices();
export const { chromaUrl, chromiumPath } = found;

export async function queryPostgres(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

const databases: string[] = [];

/** The URL of a new, empty database, which is dropped when the test file ends. */
export async function freshDatabase() {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await queryPostgres(found.postgresUrl, `create database ${name}`);
  databases.push(name);
  const url = new URL(found.postgresUrl);
  url.pathname = name;
  return url.href;
}

/** A database of this test file's own. */
export const postgresUrl = found.postgresUrl && (await freshDatabase());

afterAll(async () => {
  for (const name of databases) await queryPostgres(found.postgresUrl, `drop database ${name} with (force)`);
});
