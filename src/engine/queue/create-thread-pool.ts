import { startThread, type Thread, type ThreadProgram } from "../threads/start-thread.js";

const IDLE_MILLISECONDS = 30_000;

/** Keeps a thread ready for the next batch of its run, and lets it go when none comes. */
export function createThreadPool() {
  const idle = new Set<{ run: string; thread: Thread<unknown, unknown>; timer: NodeJS.Timeout }>();
  return {
    async run(run: string, program: ThreadProgram, batch: unknown): Promise<unknown> {
      const ready = [...idle].find((entry) => entry.run === run);
      if (ready && idle.delete(ready)) clearTimeout(ready.timer);
      const thread = ready?.thread ?? startThread(program);
      const result = await thread.run(batch).catch(async (error) => {
        await thread.stop();
        throw error;
      });
      const entry = { run, thread, timer: setTimeout(() => idle.delete(entry) && thread.stop(), IDLE_MILLISECONDS) };
      idle.add(entry);
      return result;
    },

    async stop(): Promise<void> {
      for (const { timer } of idle) clearTimeout(timer);
      await Promise.all(Array.from(idle, ({ thread }) => thread.stop()));
    },
  };
}
