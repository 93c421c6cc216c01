import { readShippedOrOwn } from "../platform/yaml/read-shipped-or-own.js";
import { BUILT_IN_TASKS, type TaskEntry } from "./built-in-tasks.js";

export interface FoundTask extends Pick<TaskEntry, "input" | "task" | "benchmark"> {
  name: string;
  /** Of a task that is written in YAML. */
  file?: string;
}

/** A task by its name, or by the path of its YAML file. */
export async function findTask(nameOrPath: string): Promise<FoundTask> {
  if (Object.hasOwn(BUILT_IN_TASKS, nameOrPath)) return { name: nameOrPath, ...BUILT_IN_TASKS[nameOrPath] };
  const { file, text } = readShippedOrOwn(nameOrPath, "task", Object.keys(BUILT_IN_TASKS));
  const definition = (await import("./custom/parse-definition.js")).parseDefinition(text, file);
  const { customTask, customBenchmark } = await import("./custom/custom-task.js");
  return {
    name: definition.name,
    file,
    task: async () => ({ openTask: () => customTask(definition) }),
    benchmark: async () => ({ benchmark: customBenchmark(definition) }),
  };
}
