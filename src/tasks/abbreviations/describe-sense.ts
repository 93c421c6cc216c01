import type { Index } from "../../indexing/open-index.js";
import { WORD_ROLES } from "../../mapper/lexicon/word-rules.js";
import { readSenseRules, type SenseRule } from "../../mapper/senses/sense-rules.js";
import type { Concept } from "../../ontology/concept.js";
import { plainName } from "../../platform/tables/match-columns.js";
import { splitCell } from "../../platform/tables/read-data-table.js";
import { abbreviationRules } from "./inventory.js";

export interface Sense {
  /** The long form, then its other wordings. */
  names: string[];
  concept?: Concept;
  rule: SenseRule;
  /** Words that speak for it from further off. */
  topic: Set<string>;
}

const TELLING_WORD = /\p{L}{5,}/gu;
const NO_CUES: SenseRule = { sense: "", default: [], before: [], after: [], near: [], sections: [] };
let groupRules: SenseRule[] | undefined;

/**
 * Gathers the cues for a sense: the row that any short form has for its long form, or else those of its concept's
 * group. Its topic adds the words of its name and of its concept's parents and grandparents.
 */
export function describeSense(form: string, wordings: readonly string[], { mapper, ontology }: Index): Sense {
  const [name] = wordings;
  const isSame = ({ sense }: SenseRule) => splitCell(sense).some((wording) => plainName(wording) === plainName(name));
  const own = abbreviationRules().get(form)?.find(isSame);
  const rows = [...abbreviationRules().values()].flat().filter(isSame);
  const names = [...new Set([...wordings, ...rows.flatMap(({ sense }) => splitCell(sense))])];
  const { mentions } = mapper.tag({ id: "", patient: "", text: name });
  const concept = mentions.find(({ start, end }) => end - start === name.length)?.concept ?? undefined;
  const parents = concept ? ontology.parents(concept) : [];
  const kin = [...parents, ...parents.flatMap((parent) => ontology.parents(parent))].map((each) => each.name);
  const words = [...names, ...kin].join(" ").toLowerCase().match(TELLING_WORD) ?? [];
  const topic = [...rows.flatMap(({ near }) => near), ...words.filter((word) => !WORD_ROLES.has(word))];
  groupRules ??= readSenseRules().get("<any>");
  const cues = own ?? rows[0] ?? groupRules?.find(({ sense }) => sense === `<${concept?.group}>`) ?? NO_CUES;
  return {
    names,
    concept,
    rule: { ...cues, default: own?.default ?? [] },
    topic: new Set(topic.flatMap((word) => [word, `${word}s`])),
  };
}
