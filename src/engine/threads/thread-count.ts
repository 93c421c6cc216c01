import { availableParallelism } from "node:os";
import { RefusedError } from "../../platform/refused-error.js";

const MOST_BY_DEFAULT = 8;
const MOST_THREADS = 256;

export function threadCount(threads = Math.min(availableParallelism(), MOST_BY_DEFAULT)): number {
  if (Number.isInteger(threads) && threads >= 1 && threads <= MOST_THREADS) return threads;
  throw new RefusedError(`The number of threads must be a whole number from 1 to ${MOST_THREADS}.`);
}
