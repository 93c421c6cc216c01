import fc from "fast-check";
import { expect, test } from "vitest";
import { html } from "../../../../src/engine/pages/html.js";
import { evidenceView } from "../../../../src/tasks/screening/page/views/patient-view.js";
import { citeRecord } from "../../../../src/tasks/screening/ranking/pack-patient.js";

test("whatever is kept round them, and however they overlap, the chosen quote is what is marked", () => {
  const quotes = fc.array(fc.tuple(fc.nat(1), fc.nat(180), fc.integer({ min: 1, max: 20 })), { minLength: 1 });
  const text = fc.string({ minLength: 200, maxLength: 200 });
  fc.assert(
    fc.property(fc.tuple(text, text), quotes, fc.nat(60), (texts, spans, context) => {
      const notes = texts.map((each, at) => ({ id: `n${at}`, text: each }));
      const evidence = spans.map(([at, start, length]) => ({ note: notes[at], start, end: start + length }));
      const record = citeRecord([{ evidence }], { contextOf: () => context, hashOf: () => "" });
      for (const [at, { note, start, end }] of evidence.entries()) {
        const { markup } = evidenceView(record, record.verdicts[0].quotes, at);
        const marked = Array.from(markup.matchAll(/<mark class="chosen">([^<]*)/g), (match) => match[1]);
        expect(marked.join("")).toBe(html`${note.text.slice(start, end)}`.markup);
      }
    }),
    { seed: 1 },
  );
});
