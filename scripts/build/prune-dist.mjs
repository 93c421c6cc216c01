// Removes what tsc once made from a source that has since moved or gone, which would otherwise be packed.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

for (const file of readdirSync("dist", { recursive: true })) {
  const stem = file.match(/^(.*)\.d\.ts$/)?.[1];
  if (!stem || existsSync(join("src", `${stem}.ts`))) continue;
  for (const extension of [".js", ".d.ts"]) rmSync(join("dist", stem + extension), { force: true });
}
