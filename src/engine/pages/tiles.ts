import { formatCount } from "../../platform/format-count.js";
import { type Html, html } from "./html.js";

export function tiles(counts: Record<string, number>): Html {
  return html`<dl class="tiles">${Object.entries(counts).map(
    ([name, count]) => html`<div><dt>${name}</dt><dd>${formatCount(count)}</dd></div>`,
  )}</dl>`;
}
