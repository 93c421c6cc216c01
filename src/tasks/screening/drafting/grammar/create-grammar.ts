import type { Mapper } from "../../../../mapper/create-mapper.js";
import type { Ontology } from "../../../../ontology/ontology.js";
import { RefusedError } from "../../../../platform/refused-error.js";
import { parseYamlSource } from "../../../../platform/yaml/yaml-source.js";
import { compileRule } from "../../protocol/compile-rule.js";
import { ConceptSets } from "../../protocol/concept-sets.js";
import { compileStatement } from "./compile-statement.js";
import { createLexer } from "./create-lexer.js";
import { holds, type Kind, type Piece, type WrittenRule } from "./piece.js";
import { readConcepts } from "./read-concepts.js";
import { readPerson } from "./read-person.js";
import { readQuantities } from "./read-quantities.js";
import { readTests } from "./read-tests.js";
import { createVocabulary, type Vocabulary } from "./vocabulary.js";

export interface Grammar extends Vocabulary {
  /** A criterion's words, concepts, ranges and windows. */
  read(text: string): Piece[];
  /** A rule that a protocol accepts, only if every piece is accounted for. */
  compile(pieces: readonly Piece[], kind: Kind): WrittenRule | undefined;
}

/** Nothing longer is understood in full, and patterns over it could be slow. */
const MOST_PIECES = 120;
const LONGEST_READ = 10_000;

export function createGrammar({ mapper, ontology }: { mapper: Mapper; ontology: Ontology }): Grammar {
  const vocabulary = createVocabulary(ontology);
  const lex = createLexer(mapper, vocabulary);

  function isValid(rule: WrittenRule): boolean {
    const source = parseYamlSource(JSON.stringify(rule), "draft", "protocol");
    try {
      compileRule(source.data, [], source, new ConceptSets(source, ontology, "."), new Set());
      return true;
    } catch (error) {
      if (error instanceof RefusedError) return false;
      throw error;
    }
  }

  return {
    ...vocabulary,
    read(text) {
      const unread = text.length > LONGEST_READ ? [{ role: "unknown", start: LONGEST_READ, end: text.length }] : [];
      return [...readQuantities(lex(text.slice(0, LONGEST_READ))), ...unread];
    },
    compile(pieces, kind) {
      if (pieces.length > MOST_PIECES || holds(pieces, "unknown|limiter|visit")) return undefined;
      const reduced = readTests(readPerson(readConcepts(pieces, vocabulary)), kind, vocabulary);
      const rule = compileStatement(reduced, kind, vocabulary);
      return rule && isValid(rule) ? rule : undefined;
    },
  };
}
