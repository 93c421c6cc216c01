import { html } from "../../../../engine/pages/html.js";
import { ANSWERS, type Choice } from "../../ranking/decision.js";
import { verdictInForce } from "../views/patient-view.js";
import { createDecisionForm, type Draft } from "./create-decision-form.js";
import type { Cell, Workbench } from "./create-workbench.js";
import { fill } from "./dom.js";
import type { ServerSource } from "./source.js";

export type Intent = "save" | "confirm" | "withdraw";

const keyOf = (cell?: Cell): string => JSON.stringify([cell?.patient, cell?.criterion]);

/** Turns what a reviewer enters into decisions. On a slow link the keys run ahead of the page. */
export function createDecider(bench: Workbench, source: ServerSource, reviewer: string) {
  const form = createDecisionForm();
  /** By cell. Each comes back to the form when its cell does. */
  const refused = new Map<string, Draft>();
  const savedHere = new Set<string | undefined>();
  let isAstray = false;

  function verdictOf(intent: Intent, draft: Draft, { was, decision }: Cell): Choice["verdict"] {
    if (intent === "withdraw") return null;
    const inForce = verdictInForce(was, decision);
    if (intent === "confirm" && draft.verdict && draft.verdict !== inForce)
      throw new Error(
        `You picked ${draft.verdict}, and nothing was saved. To save it, press ${draft.verdict[0]}, then Enter.`,
      );
    if (intent === "confirm" && inForce !== was && decision?.by !== reviewer)
      throw new Error(
        `${decision?.by} has overridden this, and nothing was saved. To decide it yourself, press m, n or u.`,
      );
    const verdict = ANSWERS.find((answer) => answer === (draft.verdict ?? inForce));
    if (!verdict) throw new Error("There is no verdict to confirm. Choose met, not met or unknown.");
    return verdict;
  }

  /** What was typed for this verdict. Saying the same again on the same evidence keeps one's own comment. */
  function commentOf(verdict: Choice["verdict"], draft: Draft, { decision }: Cell): string {
    if (draft.comment && (draft.verdict ?? verdict) === verdict) return draft.comment;
    return decision?.by === reviewer && decision.verdict === verdict && !decision.isStale ? decision.comment : "";
  }

  async function decide(intent: Intent, draft: Draft, cell: Cell, shown: Cell | undefined): Promise<void> {
    const { patient, criterion, decision } = cell;
    let kept = draft;
    try {
      const verdict = verdictOf(intent, draft, cell);
      kept = { verdict: draft.verdict ?? verdict ?? undefined, comment: draft.comment };
      // A decision that reached the page after the key was pressed has not been seen.
      const hasSeen =
        savedHere.has(decision?.id) || (keyOf(shown) === keyOf(cell) && shown?.decision?.id === decision?.id);
      const seen = decision && hasSeen ? decision.id : null;
      const comment = commentOf(verdict, draft, cell);
      const update = await source.decide({ patient, criterion, verdict, comment, seen });
      bench.update(update);
      savedHere.add(bench.cell()?.decision?.id);
      refused.delete(keyOf(cell));
      fill("#saved", html`Saved. ${patient} is ${update.standing.status}.`);
    } catch (error) {
      if (draft.comment || !refused.has(keyOf(cell))) refused.set(keyOf(cell), kept);
      fill("#saved", html`Not saved: ${criterion} of ${patient}.`);
      await source.standing(patient).then(bench.update, () => {});
      throw new Error(`${patient}, ${criterion}: ${(error as Error).message}`);
    }
  }

  return {
    form,
    /** Takes the form as it is when the key is pressed, and gives the action that will save it in its turn. */
    prepare(intent: Intent): () => Promise<void> {
      const [draft, shown] = [form.take(), bench.cell()];
      const followsKeys = intent === "confirm" || (intent === "save" && draft.followsKeys);
      return () => {
        const cell = bench.cell();
        if (cell && !isAstray && (followsKeys || keyOf(cell) === keyOf(shown)))
          return decide(intent, draft, cell, shown);
        const lost = draft.comment && ` Your comment was: ${draft.comment}`;
        throw new Error(`The page was not at the cell that you meant, and nothing was saved. Choose it again.${lost}`);
      };
    },
    /** After a move that failed, what is typed is meant for a cell that the page has not reached. */
    setAstray(is: boolean): void {
      isAstray = is;
    },
    /** The page has caught up with the keys. */
    settle(): void {
      if (!form.isBegun()) form.put(refused.get(keyOf(bench.cell())) ?? { comment: "" });
    },
  };
}
