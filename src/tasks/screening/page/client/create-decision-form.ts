import { ANSWERS } from "../../ranking/decision.js";
import type { Answer } from "../../verdict.js";
import { verdictInForce } from "../views/patient-view.js";
import type { Cell } from "./create-workbench.js";
import { find } from "./dom.js";

/** What a reviewer has entered and not yet saved. */
export interface Draft {
  /** Only if the reviewer picked one. */
  verdict?: Answer;
  comment: string;
  /** It was begun by a key, and so is meant for wherever the keys before it lead. */
  followsKeys?: boolean;
}

/** The form is never drawn again, so that it can take a comment at once, and keep it while its cell is fetched. */
export function createDecisionForm() {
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
