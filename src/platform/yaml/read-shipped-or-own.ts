import { existsSync, readdirSync, statSync } from "node:fs";
import { basename } from "node:path";
import { RefusedError } from "../errors.js";
import { readText } from "../files/read-text.js";
import { LIMITS } from "../limits.js";
import { packagePath } from "../paths.js";

/** A YAML file, by its path or by the name of a shipped one. `others` are names that the caller knows too. */
export function readShippedOrOwn(nameOrPath: string, kind: "protocol" | "task", others: readonly string[] = []) {
  let file = nameOrPath;
  if (!existsSync(file) || statSync(file).isDirectory()) {
    const shipped = readdirSync(packagePath(`${kind}s`)).map((name) => basename(name, ".yaml"));
    if (!shipped.includes(file)) {
      const names = [...others, ...shipped].join(", ");
      throw new RefusedError(`There is no ${kind} "${file}". Give a YAML file, or one of: ${names}.`);
    }
    file = packagePath(`${kind}s`, `${file}.yaml`);
  }
  return { file, text: readText(file, LIMITS.yaml) };
}
