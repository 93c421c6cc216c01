import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { RefusedError } from "../../platform/errors.js";
import { openPartialFile } from "../../platform/files/replace-file.js";
import { importOptional } from "../../platform/optional-packages.js";

export const QUEUE_NAME = "chartsift";

const NEED = { purpose: "A queue", packages: ["bullmq", "ioredis"] };

/** Loads BullMQ and connects to Redis. The caller disconnects. No message repeats the URL, which may hold a password. */
export async function connectQueue(url: string) {
  if (!/^rediss?:\/\/[^/]/.test(url) || !URL.canParse(url)) {
    throw new RefusedError("`queue` takes the address of a Redis server, such as redis://localhost:6379.");
  }
  const bullmq = await importOptional<typeof import("bullmq")>("bullmq", NEED);
  const { Redis } = await importOptional<typeof import("ioredis")>("ioredis", NEED);
  const connection = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null });
  let cause = "";
  connection.on("error", (error: NodeJS.ErrnoException) => {
    cause ||= error.code ?? error.message;
  });
  try {
    await connection.connect();
  } catch {
    connection.disconnect();
    throw new RefusedError(`Redis at ${new URL(url).host} cannot be used (${cause}).`);
  }
  return { bullmq, connection };
}

export const RUN_PREFIX = "chartsift-run-";

/** All that Redis sees of a batch. Its notes, results and errors, which may name a patient, are files in the run's folder. */
export interface BatchReference {
  run: string;
  batch: number;
}

export interface RunSetup {
  setup: unknown;
  /** A hash of Chartsift's code. */
  release: string;
}

/** Whoever can write to Redis can send any reference, so none may lead out of the shared folder. */
export function filesOf(shared: string, { run, batch }: BatchReference) {
  if (!/^[\da-f-]{36}$/.test(run) || !Number.isInteger(batch)) throw new RefusedError("This is no job of Chartsift's.");
  const folder = join(shared, RUN_PREFIX + run);
  return {
    folder,
    setup: join(folder, "setup"),
    input: join(folder, `${batch}.in`),
    output: join(folder, `${batch}.out`),
  };
}

export async function readValue<Value>(path: string): Promise<Value> {
  return deserialize(await readFile(path));
}

/** Two workers may do one batch, so each writes apart. It makes no folder, so a run that has ended gets no late file. */
export async function writeValue(path: string, value: unknown): Promise<void> {
  const file = openPartialFile(path, { mode: 0o600 });
  try {
    // A shared folder may be slow, and a worker's thread must stay free to renew its locks.
    await writeFile(file.partial, serialize(value));
    file.commit();
  } finally {
    file.discard();
  }
}
