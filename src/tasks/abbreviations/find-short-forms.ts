import type { Target } from "../../engine/task.js";
import { ROLE, WORD_ROLES } from "../../mapper/lexicon/word-rules.js";
import type { TaggedNote } from "../../mapper/mention.js";
import { byStart } from "../../text/by-start.js";
import type { PhraseTable } from "../../text/phrase-table.js";
import { NUMBER, SPACED, tokenText, UPPER_CASE, WORD } from "../../text/tokenize.js";

const DATE_MASK = /MM[/.-]DD|DD[/.-]MM|(?:MM|DD)[/., -]+Y/;
const SHORT_FORM = /^\p{Lu}[\p{Lu}\d/&-]{1,7}$/u;

/** The inventory's short forms where they are in capitals, and those whose sense the mapper left open. */
export function findShortForms({ tokens, mentions }: TaggedNote, forms: PhraseTable<string>): Target[] {
  const { flags, starts, ends } = tokens;
  const found = new Map<number, Target>();
  for (const { start, end, candidates } of mentions) {
    if (candidates && candidates.length > 1 && SHORT_FORM.test(tokens.text.slice(start, end)))
      found.set(start, { start, end, choices: candidates.map(({ name }) => name) });
  }
  const isGlued = (at: number) => flags[at] & NUMBER && !(flags[at] & SPACED);
  for (let at = 0; at < tokens.count; at++) {
    const last = flags[at] & (UPPER_CASE | NUMBER) ? forms.longestAt(tokens, at)?.lastToken : undefined;
    if (last === undefined || isGlued(last + 1)) continue;
    if (DATE_MASK.test(tokens.text.slice(Math.max(0, starts[at] - 3), ends[last] + 3))) continue;
    const written = tokenText(tokens, at, last);
    // Among other capitals, "AS" and "US" are words.
    const isShouted = [at - 1, last + 1].some((beside) => flags[beside] & WORD && flags[beside] & UPPER_CASE);
    if (
      written !== written.toUpperCase() ||
      (isShouted && (WORD_ROLES.get(written.toLowerCase()) ?? 0) & ROLE.ordinary)
    )
      continue;
    found.set(starts[at], { start: starts[at], end: ends[last] });
    at = last;
  }
  return [...found.values()].sort(byStart);
}
