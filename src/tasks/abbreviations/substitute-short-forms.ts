import type { Note } from "../../input/note.js";
import { PhraseTable } from "../../text/phrase-table.js";
import { tokenize } from "../../text/tokenize.js";
import type { Inventory } from "./inventory.js";
import { mixedForms, type SenseCase } from "./sense-case.js";

type Meaning = Pick<SenseCase, "form" | "sense"> & { choices: string[] };

/**
 * Reverse substitution: labelled cases from any notes. Every long form of a short form that is mixed in these notes is
 * replaced at once, so that none is left to give the answer away.
 */
export function substituteShortForms(notes: readonly Note[], inventory: Inventory): SenseCase[] {
  const longForms = new PhraseTable<Meaning>();
  for (const [form, senses] of inventory) {
    const choices = senses.map(([name]) => name);
    for (const names of senses) {
      for (const name of names) if (name.length > form.length) longForms.add(name, { form, sense: names[0], choices });
    }
  }
  const found = notes.map(({ text }, number) => {
    const tokens = tokenize(text);
    const places = [];
    for (let at = 0; at < tokens.count; at++) {
      const phrase = longForms.longestAt(tokens, at);
      if (!phrase) continue;
      // A long form with several short forms takes them in turn, note by note.
      places.push({
        ...phrase.values[number % phrase.values.length],
        start: tokens.starts[at],
        end: tokens.ends[phrase.lastToken],
      });
      at = phrase.lastToken;
    }
    return places;
  });
  const mixed = mixedForms(found.flat());
  return notes.flatMap((original, number) => {
    const note = { ...original, text: "" };
    let copied = 0;
    const cases = found[number].flatMap(({ form, sense, choices, start, end }) => {
      if (!mixed.has(form)) return [];
      note.text += original.text.slice(copied, start) + form;
      copied = end;
      return { note, form, sense, target: { start: note.text.length - form.length, end: note.text.length, choices } };
    });
    note.text += original.text.slice(copied);
    return cases;
  });
}
