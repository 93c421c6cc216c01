import type { Command } from "commander";
import { addExamples } from "../add-examples.js";
import { addEvaluateConcepts } from "./evaluate-concepts.js";
import { addEvaluateContext } from "./evaluate-context.js";
import { addEvaluateRelations } from "./evaluate-relations.js";
import { addEvaluateScreening } from "./evaluate-screening.js";
import { addEvaluateTasks } from "./evaluate-tasks.js";

export function addEvaluateCommand(program: Command): void {
  const evaluate = program.command("evaluate").description("score a task against gold labels");
  addExamples(evaluate, "evaluate screening --gold labels.csv --run out/trial");
  addEvaluateScreening(evaluate);
  addEvaluateRelations(evaluate);
  addEvaluateConcepts(evaluate);
  addEvaluateContext(evaluate);
  addEvaluateTasks(evaluate);
}
