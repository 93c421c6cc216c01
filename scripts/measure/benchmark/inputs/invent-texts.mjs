import { seededRandom } from "../../../../dist/evaluation/compare/seeded-random.js";
import { starterConcepts } from "../../releases/invent.mjs";

const [TEXTS, LENGTH] = [1500, 3000];
const SENTENCES = [
  "She has a history of {disorder} and {disorder}, and it was last reviewed by her own doctor in the spring.",
  "Denies {finding}, {finding} or {finding}.",
  "Her mother had {disorder} at the age of {number}, and is otherwise said to be well.",
  "We will start {drug} {number} mg by mouth twice daily for {disorder}.",
  "The {drug} was stopped {number} days ago because of {finding}, which has since become much less of a trouble.",
  "{lab} was {number} on 3/14/2019.",
  "She underwent {procedure} without complication, and was taken back to her room in good condition.",
  "The risks, benefits and alternatives were explained at length, and all of her questions were answered.",
  "If {finding} returns she is to call the office, and we would then consider {procedure}.",
  "She lives with her husband, works part time in a school, and walks for about {number} minutes on most days.",
];

/** Each of these notes is one of `records`, followed by meaningless sentences of clinical shape. */
export function inventTexts(records) {
  const random = seededRandom("texts");
  // As in real notes, a few terms are common and most are rare.
  const skewed = (items) => items[Math.floor(random() ** 4 * items.length)];
  const names = {};
  for (const { group, name } of starterConcepts) {
    names[group] ??= [];
    names[group].push(name);
  }
  const fill = (_, slot) => (slot === "number" ? 2 + Math.floor(random() * 80) : skewed(names[slot]));
  return Array.from({ length: TEXTS }, (_, at) => {
    let text = `${records[at % records.length].replace(/^\s*Record date:.*/, "").trim()}\n\nDiscussion:`;
    while (text.length < LENGTH)
      text += ` ${SENTENCES[Math.floor(random() * SENTENCES.length)].replace(/{(\w+)}/g, fill)}`;
    return text;
  });
}
