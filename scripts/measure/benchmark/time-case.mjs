import { packagePath } from "../../../dist/platform/paths.js";
import { startMockModel } from "./start-mock-model.mjs";
import { startProcess } from "./start-process.mjs";

/*
 * A case, which is a row of the table:
 *   name, unit, small, usual   The sizes are amounts of the unit. Either may be left out.
 *   command                    The words before the arguments. Left out, only the library is timed.
 *   library                    The export's name, if it takes the arguments as a list and then the options; or else a
 *                              function from those two to the name and its arguments.
 *   script                     A file in this folder, to be timed as a yardstick.
 *   prepare(context)           Makes the input, untimed, and gives `{ args, ...options }`. The options are the
 *                              library's, and become flags. `context` has `amount`, `inputs`, `out` and the settings.
 *   takes                      The benchmark's own options that it passes on: "index", "threads".
 *   needs                      The benchmark's option without which it is left out.
 *   reply, latency             A mock model gives this reply, after so many milliseconds. `context.url` is its address.
 *   serves                     It is timed until its first line of output, and then stopped.
 *   beside(context)            The words of a command that serves while it runs.
 */

const COMMAND_LINE = packagePath("dist/cli/main.js");

function flagsOf(options) {
  return Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`, value === true ? [] : value].flat(),
  );
}

export function startLibraryCall(name, ...args) {
  return startProcess([packagePath("scripts/measure/benchmark/call-library.mjs"), JSON.stringify([name, ...args])]);
}

function start({ command, library, script }, { via, printTo }, args, options) {
  if (via === "script") return startProcess([packagePath("scripts/measure/benchmark", script), ...args]);
  if (via === "command")
    return startProcess([COMMAND_LINE, ...command.split(" "), ...args, ...flagsOf(options)], printTo);
  return startLibraryCall(...(typeof library === "string" ? [library, args, options] : library(args, options)));
}

export async function timeCase(row, context) {
  const model = row.reply === undefined ? undefined : await startMockModel(row);
  const server = row.beside && startProcess([COMMAND_LINE, ...row.beside(context)]);
  try {
    await server?.printed();
    const { args = [], ...own } = (await row.prepare?.({ ...context, url: model?.url })) ?? {};
    const options = { ...Object.fromEntries((row.takes ?? []).map((name) => [name, context[name]])), ...own };
    const job = start(row, context, args, options);
    const toServe = row.serves && context.via === "command" ? await job.printed() : undefined;
    const timing = await (toServe ? job.stop() : job.ended);
    return { ...timing, seconds: toServe ?? timing.seconds, remark: model?.describe(timing.seconds, options) };
  } finally {
    await Promise.all([model?.close(), server?.stop()]);
  }
}
