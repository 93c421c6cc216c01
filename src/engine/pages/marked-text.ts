import type { Span } from "../../text/span.js";
import { byStart } from "../../text/span.js";
import { type Html, html } from "./html.js";

const CONTEXT = 600;
const MARKS_SHOWN = 2000;

/** A note with its spans marked, less the middle of any long stretch that has none. `kind` is a mark's class. */
export function markedText(text: string, marks: readonly (Span & { kind: string; label?: string })[]): Html[] {
  const between = (from: number, to?: number): Html => {
    const plain = from === 0 ? text.slice(0, to).trimStart() : text.slice(from, to);
    if (plain.length <= 3 * CONTEXT) return html`${plain}`;
    return html`${plain.slice(0, CONTEXT)}<span class="gap">part of the note is left out</span>${plain.slice(-CONTEXT)}`;
  };
  const pieces: Html[] = [];
  let at = 0;
  for (const { start, end, kind, label } of marks.toSorted(byStart).slice(0, MARKS_SHOWN)) {
    if (start < at) continue;
    const small = label && html`<small>${label}</small>`;
    pieces.push(html`${between(at, start)}<mark class="${kind}">${text.slice(start, end)}${small}</mark>`);
    at = end;
  }
  return [...pieces, between(at)];
}
