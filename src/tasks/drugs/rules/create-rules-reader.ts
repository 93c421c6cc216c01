import type { TaggedNote } from "../../../mapper/mention.js";
import type { Ontology } from "../../../ontology/ontology.js";
import type { Span } from "../../../text/span.js";
import type { Reading, Relation, SignatureType } from "../relation.js";
import { createCueReader } from "./create-cue-reader.js";
import { loadGrammar } from "./load-grammar.js";
import { createSignatureFinder, createSignatureLinker, MEDICATION_LISTS, type Piece } from "./signatures.js";

/** A MeSH tree number, or a UMLS type other than Pharmacologic Substance, Antibiotic and Clinical Drug. */
const CHEMICAL_TYPE = /^[A-Z]\d\d(\.|$)|^T(?!121|195|200)\d{3}$/;

const plainSpan = ({ start, end }: Span): Span => ({ start, end });

/** A release's chemicals take in coffee, collagen and ketones, so in a note one needs more than its name. */
function isMereChemical({ mention, sentence }: Piece, { sentences }: TaggedNote): boolean {
  const types = mention?.concept?.types ?? [];
  const { section } = sentences[sentence];
  if (section === "allergies" || MEDICATION_LISTS.has(section)) return false;
  return types.length > 0 && types.every((type) => CHEMICAL_TYPE.test(type));
}

/** Reads a tagged note's drugs and their relations by the tables in `ontology/rules/relations`. Reasons and harms are slow to read. */
export function createRulesReader(ontology: Ontology, { needsReasons = true } = {}): (tagged: TaggedNote) => Reading {
  const grammar = loadGrammar();
  const findSignatures = createSignatureFinder(grammar);
  const linkSignatures = createSignatureLinker(grammar);
  const readCues = createCueReader(grammar, ontology);
  return (tagged) => {
    const signatures = findSignatures(tagged);
    const drugs = signatures.pieces.filter(({ name }) => name === "Drug");
    if (drugs.length === 0) return { drugs: [], relations: [] };
    const signed = linkSignatures(signatures, tagged.mentions);
    // A reason also shows that a chemical is a drug.
    const readsCues = needsReasons || drugs.some((drug) => isMereChemical(drug, tagged));
    const links = [
      ...signed.map(({ drug, value }) => ({ type: value.name as SignatureType, drug, value })),
      ...(readsCues ? readCues(tagged, signatures, signed) : []),
    ];
    // "Coffee daily" is no prescription.
    const given = new Set(links.flatMap(({ type, drug }) => (type === "Frequency" || type === "Duration" ? [] : drug)));
    const isKept = (drug: Piece) => signatures.isProse || given.has(drug) || !isMereChemical(drug, tagged);
    const relations: Relation[] = [];
    for (const { type, drug, value } of links) {
      if (isKept(drug)) relations.push({ type, drug: plainSpan(drug), value: plainSpan(value), decidedBy: "rules" });
    }
    return { drugs: drugs.filter(isKept).map(plainSpan), relations };
  };
}
