import { RefusedError } from "../../platform/errors.js";
import { prefixFor } from "../parse-code.js";
import type { LoadFilters } from "./loader.js";

// UMLS's language codes, where they do not simply begin with the two-letter code.
const TWO_LETTERS: Record<string, string> = {
  baq: "eu",
  chi: "zh",
  cze: "cs",
  dut: "nl",
  est: "et",
  ger: "de",
  gre: "el",
  jpn: "ja",
  lav: "lv",
  pol: "pl",
  por: "pt",
  scr: "hr",
  spa: "es",
  swe: "sv",
  tur: "tr",
};

const twoLetters = (language: string) => TWO_LETTERS[language.toLowerCase()] ?? language.slice(0, 2).toLowerCase();

export function keepsLanguage({ languages = ["en"] }: LoadFilters, language: string): boolean {
  return languages.some((wanted) => twoLetters(wanted) === twoLetters(language));
}

/** Tests vocabularies against `sources`. Afterwards `check` refuses any that the release turned out not to hold. */
export function createSourceFilter({ sources }: LoadFilters) {
  const seen = new Set<string>();
  const matches = (one: string) => (other: string) => prefixFor(one) === prefixFor(other);
  return {
    keeps(vocabulary: string): boolean {
      seen.add(vocabulary);
      return sources?.some(matches(vocabulary)) ?? true;
    },
    check(): void {
      const absent = sources?.filter((source) => ![...seen].some(matches(source))) ?? [];
      if (absent.length === 0) return;
      throw new RefusedError(
        `The release has no source ${absent.join(" or ")}. It has: ${[...seen].sort().join(", ")}.`,
      );
    },
  };
}
