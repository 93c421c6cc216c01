import type { Command } from "commander";
import type { ServeQueueOptions } from "../../engine/queue/serve-queue.js";
import { addExamples } from "../add-examples.js";
import { addScaleOptions } from "../options/shared-options.js";
import { warn } from "../terminal/print.js";
import { withCancel } from "../terminal/with-cancel.js";

export function addWorkerCommand(program: Command): void {
  const command = program.command("worker").description("do the work of runs that were given --queue, until stopped");
  for (const option of addScaleOptions(command).options) option.makeOptionMandatory(option.long !== "--threads");
  addExamples(command, "worker --queue redis://localhost:6379 --shared /mnt/shared");
  command.action(async (flags: ServeQueueOptions) => {
    const { serveQueue } = await import("../../engine/queue/serve-queue.js");
    const onReady = () => console.log("Ready for work.");
    await withCancel(
      "Stopped with batches in hand, which another worker will take.",
      (signal) => serveQueue({ ...flags, signal, onReady, onWarning: warn }),
      { graceSeconds: 60 },
    );
  });
}
