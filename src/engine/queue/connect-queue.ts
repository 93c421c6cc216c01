import { RefusedError } from "../../platform/errors.js";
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
