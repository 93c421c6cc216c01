// Seeded, meaningless terms with the shape of real ones. Common words come from the starter vocabulary, so notes match.
import { openOntology } from "../../../dist/indexing/open-ontology.js";

let state = 1;

export function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}

export const pick = (items) => items[Math.floor(random() * items.length)];

const { store } = await openOntology();
export const starterConcepts = Array.from(
  store.conceptsIn(["disorder", "finding", "procedure", "drug", "lab"]),
  ({ concept }) => concept,
);
const realWords = [...new Set([...store.terms()].flatMap(({ text }) => text.match(/\b[a-z]{3,}\b/g) ?? []))];
store.close();

const SYLLABLES =
  "ab ac al an ar bro ca chlo cy de di en er fi gen hy il in lo ma mi ne ol or pha pro ra sa ter tri um zo".split(" ");
const rareWords = Array.from({ length: 600_000 }, () =>
  Array.from({ length: 3 + Math.floor(random() * 3) }, () => pick(SYLLABLES)).join(""),
);
const JOINERS = ["of", "of", "with", "and", "due to", "in", "left", "right", "10 MG", "type 2"];
const skewed = (items) => items[Math.floor(random() ** 3 * items.length)];
const word = () => (random() < 0.7 ? skewed(realWords) : skewed(rareWords));

/** One to nine words, four on average. */
export function inventName() {
  const length = 1 + Math.floor(random() * 4 + random() ** 3 * 6);
  if (length === 1) return pick(random() < 0.01 ? realWords : rareWords);
  let name = word();
  for (let at = 1; at < length; at++) name += ` ${at < length - 1 && random() < 0.2 ? pick(JOINERS) : word()}`;
  return name[0].toUpperCase() + name.slice(1);
}

/** Another name for the same concept: a repeat, another case, an inversion, or a word more or different. */
export function inventSynonym(name) {
  const chance = random();
  const space = name.indexOf(" ");
  if (chance < 0.15) return name;
  if (chance < 0.3) return name.toUpperCase();
  if (space < 0 || chance < 0.6) return `${name} ${word()}`;
  return chance < 0.75 ? `${name.slice(space + 1)}, ${name.slice(0, space)}` : `${word()}${name.slice(space)}`;
}

/** In a tree six wide, and sometimes a second one next to it. */
export function inventParents(concept) {
  const parent = Math.floor((concept - 1) / 6);
  return concept === 0 ? [] : concept > 300 && random() < 0.3 ? [parent, parent + 1] : [parent];
}
