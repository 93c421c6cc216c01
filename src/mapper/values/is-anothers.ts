// A test's name does not say of what, or of whom, it was measured.

import type { Concept } from "../../ontology/concept.js";
import { type Lab, labOf } from "../../ontology/labs.js";
import { COLON, COMMA, SEMICOLON } from "../../text/marks.js";
import { wordSet } from "../../text/phrase-table.js";
import { hashOf, NUMBER, WORD } from "../../text/tokenize.js";
import type { Mention } from "../mention.js";
import { readValue } from "./read-value.js";
import type { ResultLine } from "./result-place.js";
import { anyOf, isOneOf, LINKS, phrasesForTests, testsListed, valueTable, valueWords } from "./value-words.js";

const OTHER_SPECIMENS = valueTable("other specimen");
const BLOOD = valueTable("blood specimen");
const DONE = valueWords("specimen done");
const NAMES_SPECIMEN = new RegExp(anyOf("named specimen"), "i");
const ownerAt = phrasesForTests("not the patient's");
const ALSO_WEIGHED = valueWords("also weighed");
const BIRTHS = valueWords("birth");
const isAlsoOfFluids = testsListed("also of fluids");
const isWeight = isOneOf(["body weight"]);
const LEADS_TO_SPECIMEN = wordSet("in on ( the");
const URINE_INITIAL = hashOf("u");
const FOR = hashOf("for");
const BLOOD_WORD = hashOf("blood");

/** How far a fluid's report may run, in tokens. */
const LONGEST_REPORT = 100;
const LONGEST_OWNER = 4;
const LONGEST_LEAD = 7;
const LONGEST_BIRTH = 20;

export const namesSpecimen = ({ tokens }: ResultLine, at: number): boolean =>
  (OTHER_SPECIMENS.longestAt(tokens, at)?.values[0] ?? "no") !== "no" &&
  OTHER_SPECIMENS.longestAt(tokens, at - 1)?.values[0] !== "no";

/** The first number after a test's name, if it is near. */
function firstValue({ tokens, sentence }: ResultLine, { lastToken }: Mention) {
  let at = lastToken + 1;
  while (at < Math.min(sentence.lastToken, lastToken + LONGEST_LEAD) && !(tokens.flags[at] & NUMBER)) at++;
  return readValue(tokens, at, sentence.lastToken + 1);
}

/** "UA negative, WBC 12", but not "UA negative for nitrite, WBC 12". */
function isDone({ tokens: { hashes } }: ResultLine, specimenEnd: number): boolean {
  let at = specimenEnd + 1;
  while (at < specimenEnd + 4 && LINKS.has(hashes[at])) at++;
  return DONE.has(hashes[at]) && hashes[at + 1] !== FOR && !LINKS.has(hashes[at + 1]);
}

/** Whether the note has turned to another specimen: "24 h urine: calcium 142, creatinine 1.7". */
function isOfOtherSpecimen(line: ResultLine, test: Mention, lab: Lab): boolean {
  const { tokens, sentence } = line;
  const { hashes, flags } = tokens;
  const isRoutine = isAlsoOfFluids(lab);
  const reportStart = isRoutine ? Math.max(0, test.firstToken - LONGEST_REPORT) : sentence.firstToken;
  // Most tests have no specimen near them, and their values need not be read twice.
  let named = Math.min(reportStart, sentence.firstToken);
  while (named <= sentence.lastToken && !OTHER_SPECIMENS.longestAt(tokens, named)) named++;
  if (named > sentence.lastToken && hashes[sentence.firstToken] !== URINE_INITIAL) return false;
  const value = firstValue(line, test);
  if (value) {
    let after = value.lastToken + 1;
    while (after < sentence.lastToken && LEADS_TO_SPECIMEN.has(hashes[after])) after++;
    if (after > value.lastToken + 1 && namesSpecimen(line, after) && !(flags[after + 2] & NUMBER)) return true;
  }
  // Cells in a fluid are counted whole, and not in thousands.
  const looksLikeBlood =
    lab.units[0].name === "K/uL" && (value?.hasDecimals || /^(?:K|x?10\^[39])/.test(value?.unit ?? ""));
  const first = looksLikeBlood ? sentence.firstToken : reportStart;
  for (let at = test.firstToken - 1; at >= first; at--) {
    if (BLOOD.longestAt(tokens, at) && !namesSpecimen(line, at - 1)) return false;
    if (hashes[at] === SEMICOLON && !isRoutine) return false;
    const isInitial = hashes[at] === URINE_INITIAL && at === sentence.firstToken;
    if (!isInitial && !namesSpecimen(line, at)) continue;
    const { lastToken: end = at, values = [] } = OTHER_SPECIMENS.longestAt(tokens, at) ?? {};
    if (at < sentence.firstToken && values[0] !== "report") continue;
    if (isDone(line, end)) return false;
    if (end >= test.firstToken - 2 && hashes[end + 1] !== COMMA) return true;
    const isHeading = hashes.subarray(end + 1, Math.min(test.firstToken, end + LONGEST_LEAD)).includes(COLON);
    if (isHeading && at >= sentence.firstToken) return true;
    return isRoutine && !looksLikeBlood && !isBesideBloodTest(line, value?.lastToken ?? test.lastToken);
  }
  return false;
}

/** In "WBC 12, hemoglobin 9" the second shows that the first is of blood. */
function isBesideBloodTest({ tokens, sentence }: ResultLine, after: number): boolean {
  let at = after + 1;
  while (at < sentence.lastToken && !(tokens.flags[at] & WORD)) at++;
  const next = at <= sentence.lastToken && BLOOD.longestAt(tokens, at);
  return Boolean(next && (tokens.flags[next.lastToken + 1] & NUMBER || LINKS.has(tokens.hashes[next.lastToken + 1])));
}

/** "The baby's heart rate", "pulmonary artery systolic pressure", "delivered a boy weighing 7 pounds". */
function hasOtherOwner({ tokens, sentence }: ResultLine, test: Mention, concept: Concept, lab: Lab): boolean {
  const { hashes, flags } = tokens;
  if (isWeight(lab)) {
    if (hashes.subarray(sentence.firstToken, test.firstToken).some((hash) => ALSO_WEIGHED.has(hash))) return true;
    const around = hashes.subarray(Math.max(0, test.firstToken - LONGEST_BIRTH), test.lastToken + LONGEST_BIRTH / 2);
    if (around.some((hash) => BIRTHS.has(hash))) return true;
  }
  for (let at = test.firstToken - 1; at >= Math.max(sentence.firstToken, test.firstToken - LONGEST_OWNER); at--) {
    if (hashes[at] === COMMA || hashes[at] === SEMICOLON || flags[at] & NUMBER) return false;
    if (ownerAt(tokens, at, lab) !== undefined) return !concept.name.startsWith("fetal");
  }
  return false;
}

/** Whether a test's result is of another specimen than the one that its concept means, or not of the patient's body. */
export function isAnothers(line: ResultLine, test: Mention, concept: Concept): boolean {
  const lab = labOf(concept);
  if (!lab) return false;
  if (hasOtherOwner(line, test, concept, lab)) return true;
  if (NAMES_SPECIMEN.test(concept.name)) return false;
  const { tokens } = line;
  const saysBlood =
    tokens.hashes[test.firstToken] === BLOOD_WORD ||
    (test.lastToken > test.firstToken && BLOOD.longestAt(tokens, test.firstToken));
  return !saysBlood && isOfOtherSpecimen(line, test, lab);
}
