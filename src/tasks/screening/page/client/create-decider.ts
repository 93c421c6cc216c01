import { html } from "../../../../engine/pages/html.js";
import { ANSWERS, type Choice } from "../../ranking/decision.js";
import type { Answer } from "../../verdict.js";
import { verdictInForce } from "../views/patient-view.js";
import { type Cell, fill, find, type Workbench } from "./create-workbench.js";
import type { ServerSource } from "./source.js";

/** What a reviewer has entered and not yet saved. */
interface Draft {
  /** Only if the reviewer picked one. */
  verdict?: Answer;
  comment: string;
  /** It was begun by m, n or u, so it applies to the cell that the earlier key presses will reach. */
  followsKeys?: boolean;
}

/** The form stays in the page, so a comment can be typed while the next cell is still being fetched. */
function createDecisionForm() {
  const comment = find<HTMLInputElement>('#decide [name="comment"]');
  const radios = ANSWERS.map((answer) => find<HTMLInputElement>(`#decide [value="${answer}"]`));
  let picked: Omit<Draft, "comment"> = {};
  let cell: Cell | undefined;

  function draw(): void {
    const verdict = picked.verdict ?? (cell && verdictInForce(cell.was, cell.decision));
    for (const radio of radios) radio.checked = radio.value === verdict;
    find("#decide .primary").textContent = verdict === cell?.was ? "Confirm" : "Override";
    find("#withdraw").hidden = !cell?.decision;
  }

  function put(draft: Draft): void {
    ({ comment: comment.value, ...picked } = draft);
    draw();
  }

  for (const [at, radio] of radios.entries())
    radio.addEventListener("click", () => put({ verdict: ANSWERS[at], comment: comment.value }));

  return {
    put,
    isBegun: (): boolean => picked.verdict !== undefined || comment.value !== "",
    show(shown: Cell | undefined): void {
      cell = shown;
      draw();
    },
    /** Picks a verdict and waits for a comment. */
    propose(verdict: Answer): void {
      put({ verdict, comment: comment.value, followsKeys: true });
      comment.select();
    },
    /** Empties the form. */
    take(): Draft {
      const draft = { ...picked, comment: comment.value.trim() };
      put({ comment: "" });
      return draft;
    },
  };
}

export type Intent = "save" | "confirm" | "withdraw";

const keyOf = (cell?: Cell): string => JSON.stringify([cell?.patient, cell?.criterion]);

/** Turns what a reviewer enters into decisions. On a slow link, keys may be pressed before the page has caught up. */
export function createDecider(bench: Workbench, source: ServerSource, reviewer: string) {
  const form = createDecisionForm();
  /** Drafts that could not be saved, by cell. The form shows one again when the reviewer returns to its cell. */
  const refused = new Map<string, Draft>();
  const savedHere = new Set<string | undefined>();
  let hasMoveFailed = false;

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

  /** The comment that was typed. With none, a reviewer who repeats their own decision keeps its comment. */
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
        if (cell && !hasMoveFailed && (followsKeys || keyOf(cell) === keyOf(shown)))
          return decide(intent, draft, cell, shown);
        const lost = draft.comment && ` Your comment was: ${draft.comment}`;
        throw new Error(`The page was not at the cell that you meant, and nothing was saved. Choose it again.${lost}`);
      };
    },
    /** After a move that failed, what is typed is meant for a cell that the page has not reached. */
    setMoveFailed(is: boolean): void {
      hasMoveFailed = is;
    },
    /** Called once no action is waiting. It restores the draft that could not be saved for this cell. */
    settle(): void {
      if (!form.isBegun()) form.put(refused.get(keyOf(bench.cell())) ?? { comment: "" });
    },
  };
}
