import { getHeapStatistics } from "node:v8";
import { MEMORY_ADVICE } from "../../platform/errors.js";
import { warn } from "./warn.js";

const NEARLY_FULL = 0.8;

/** Node dies of a full heap with no error to catch, so the advice has to come beforehand. */
export function watchMemory(): void {
  const timer = setInterval(() => {
    const heap = getHeapStatistics();
    if (heap.used_heap_size < NEARLY_FULL * heap.heap_size_limit) return;
    clearInterval(timer);
    warn(`Memory is nearly full, and may run out. ${MEMORY_ADVICE}`);
  }, 1000).unref();
}
