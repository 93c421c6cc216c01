import type { InputFailure } from "../../input/note.js";
import { byStart, type Span } from "../../text/span.js";
import { type Html, html } from "./html.js";
import { failuresSection, htmlPage, tiles } from "./html-page.js";

const MOST_SECTIONS = 200;
const MOST_CHARACTERS = 3_000_000;

/** The sections of a report, until it is as large as a browser bears. The rest are counted, and never drawn. */
export function createSections() {
  let characters = 0;
  const sections = {
    shown: [] as Html[],
    unshown: 0,
    add(draw: () => Html): void {
      if (sections.shown.length === MOST_SECTIONS || characters > MOST_CHARACTERS) {
        sections.unshown++;
        return;
      }
      const section = draw();
      sections.shown.push(section);
      characters += section.markup.length;
    },
  };
  return sections;
}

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

const STYLE = `
.card { content-visibility: auto; contain-intrinsic-size: auto 30rem; }
.beside { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)); gap: 18px; align-items: start; }
.beside > * { max-height: 34rem; overflow: auto; }
.beside thead th { position: sticky; top: 0; background: #fff; }
.value { display: inline-block; margin-right: 12px; vertical-align: top; }
details { margin-bottom: 6px; border: 1px solid var(--line); border-radius: 6px; }
summary { padding: 6px 12px; background: var(--wash); font-size: 13px; font-weight: 600; cursor: pointer; }
.note { padding: 10px 12px; }
mark { background: #e1eaf2; }
mark.Drug { background: #fbdc74; font-weight: 700; }
mark.Reason { background: #d9f0df; }
mark.ADE { background: #fbdcd8; }
mark small { display: inline; margin: 0 2px 0 4px; font-size: 9px; text-transform: uppercase; }
`;

export interface ReportOptions {
  /** What the report says of the run, as label and value. */
  about: Record<string, string>;
  /** It fills while the notes are read. */
  failures: readonly InputFailure[];
  /** Keeps notes, and the values quoted from them, out of the report. */
  withoutText?: boolean;
}

interface Content {
  title: string;
  /** A row of tiles each. */
  totals: Record<string, number>[];
  cautions: string[];
  body: Html;
  style: string;
}

/** The report of any extraction: who read, the totals, what is lacking, and then the task's own sections. */
export function extractionPage(
  { title, totals, cautions, body, style }: Content,
  { about, failures, withoutText = false }: ReportOptions,
): string {
  const facts = Object.entries(about).map(([label, value]) => `${label}: ${value}`);
  const whole = html`<p class="facts quiet">${facts.join(" · ")}</p>
${totals.map(tiles)}
${cautions.map((caution) => html`<p class="notice">${caution}</p>`)}
${failuresSection(failures)}
${body}`;
  return htmlPage({ title, body: whole, withoutText, style: STYLE + style });
}
