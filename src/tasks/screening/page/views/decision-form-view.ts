import { type Html, html } from "../../../../engine/pages/html.js";
import { ANSWERS, LONGEST_COMMENT } from "../../ranking/decision.js";

export function decisionFormView(): Html {
  const options = ANSWERS.map(
    (answer) => html`<label><input type="radio" name="verdict" value="${answer}" required> ${answer}</label>`,
  );
  return html`<form id="decide" autocomplete="off"><div role="radiogroup" aria-label="Your verdict">${options}</div>
<button type="button" class="link" id="withdraw" hidden>Withdraw decision</button>
<div class="entry"><input name="comment" maxlength="${LONGEST_COMMENT}" placeholder="Comment" aria-label="Comment">
<button class="primary">Confirm</button></div></form>`;
}
