import { type Knowledge, mappedConcepts } from "../../../engine/prompting/knowledge.js";
import { seededRandom } from "../../../evaluation/compare/seeded-random.js";
import { takeTokens } from "../../../evaluation/compare/take-tokens.js";
import { byStart } from "../../../text/by-start.js";
import { overlaps } from "../../../text/overlaps.js";
import type { Corpus } from "../scoring/corpus.js";

const listed = (names: string[]) => ({ kind: "concepts", text: [...new Set(names)].join("; ") }) as const;

/** As many drugs as the mapper found in the passage, drawn by chance from `drugs`. */
export function randomDrugs(drugs: readonly string[], seed: string): Knowledge {
  return async function random(passage) {
    const draw = seededRandom(seed, passage.text);
    const found = (await mappedConcepts(passage)).text.split("; ").filter(Boolean);
    return listed(found.map(() => drugs[Math.floor(draw() * drugs.length)]));
  };
}

/** The passage's drugs as the gold labels them, and so the best that any mapper could do. */
export function goldDrugs({ notes }: Corpus): Knowledge {
  const drugsIn = new Map(
    notes.map(({ note, gold: { entities, links } }) => [
      note.id,
      [...entities.filter(({ type }) => type === "Drug"), ...links.map(({ drug }) => drug)].sort(byStart),
    ]),
  );
  return async function gold({ tagged: { note }, stretches }) {
    const shown = drugsIn.get(note.id)?.filter((drug) => stretches.some((stretch) => overlaps(stretch, drug))) ?? [];
    return listed(shown.map(({ start, end }) => note.text.slice(start, end).replace(/\s+/g, " ")));
  };
}

/** Cuts hints to `limit` tokens, between entries. */
export function cutHints(knowledge: Knowledge, limit: number): Knowledge {
  return async function cut(passage, signal) {
    const { kind, text } = await knowledge(passage, signal);
    return { kind, text: takeTokens(text.split(/(?=; |\n)/), limit, String).join("") };
  };
}
