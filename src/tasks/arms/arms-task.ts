import type { Question } from "../../engine/create-asker.js";
import { spanEncoding } from "../../engine/encoding/span-encoding.js";
import type { Finding, OpenTask } from "../../engine/task.js";
import { findJson, objectSchema, soleAnswer } from "../../models/asking/find-json.js";
import { splitLines, splitList, stripBoilerplate } from "../../models/asking/split-list.js";
import { readPrompt } from "../../models/read-prompt.js";
import { groupBy } from "../../platform/collections.js";
import type { Span } from "../../text/span.js";

export const WORD = /[\p{L}\p{N}]+/gu;

const DOSE =
  /(?<![\p{L}\d.,])\d[\d.,]{0,12}[ -]?(?:%|(?:[mµμnk]?g|mcg|microg|(?:milli|micro)?grams?|[md]?l|mmol|meq|iu|units?|c?gy)\b)(?: ?\/ ?[\p{L}\d²]+)*|\(\s*n\s*=\s*\d+\s*\)/giu;
const IGNORED = new Set(
  [
    "a an the of in on at to for from by with without and or plus versus vs as than then no not only alone either both",
    "is are was were who that which received receiving given followed patients participants subjects",
    "dose doses once twice daily weekly per day days week weeks month months",
    "group groups arm arms control controls treatment treatments",
  ].flatMap((words) => words.split(" ")),
);

/** The words that tell an arm from others, in lower case: no doses, stop words, "group", "control" or "treatment". */
export function armWords(name: string): Set<string> {
  const words = name.replace(DOSE, " ").match(WORD) ?? [];
  // The "A" of "vitamin A" is no article.
  const kept = words.filter((word, at) => !IGNORED.has(word.toLowerCase()) || (word === "A" && at > 0));
  return new Set(kept.map((word) => word.toLowerCase()));
}

const ONE_TOKEN_GAP = /^[ -]{0,3}(?:[\p{L}\p{N}]+|[/+&,])?[ -]{0,3}$/u;
const NO_GAP = /^[ -]$/;
const ACRONYM = /^ ?\( ?(?=[\w-]*[A-Z][\w-]*[A-Z\d])([\w-]{2,10}) ?\)/;
/** A letter or number names nothing away from its word, as in "vitamin D" or "5-fluorouracil". */
const NAMES_SOMETHING = /\p{L}[\p{L}\p{N}]/u;

/** Each run of an arm's words in the text, and of its acronym. None unless the text has most of those words. */
export function labelArm(name: string, text: string): Span[] {
  const wanted = armWords(name);
  const found = new Set<string>();
  const acronyms = new Set<string>();
  const spans: Span[] = [];
  for (const { 0: written, index: start } of text.matchAll(WORD)) {
    const word = written.toLowerCase();
    if (wanted.has(word)) found.add(word);
    else if (!acronyms.has(written)) continue;
    const last = spans.at(-1);
    if (last && start < last.end) continue;
    const wordEnd = start + written.length;
    const [brackets = "", acronym] = ACRONYM.exec(text.slice(wordEnd, wordEnd + 15)) ?? [];
    if (acronym) acronyms.add(acronym);
    const end = wordEnd + brackets.length;
    const gap = NAMES_SOMETHING.test(written) ? ONE_TOKEN_GAP : NO_GAP;
    if (last && gap.test(text.slice(last.end, start))) last.end = end;
    else spans.push({ start, end });
  }
  if (found.size * 2 <= wanted.size) return [];
  return spans.filter(({ start, end }) => NAMES_SOMETHING.test(text.slice(start, end)));
}

/** An abstract is asked about whole, since its parts would each name the same arms in other words. */
const LONGEST_ABSTRACT = 8000;

/** Left free, a small model runs on into an invented abstract, or repeats its list without end. */
const SCHEMA = objectSchema({ arms: { type: "array", items: { type: "string" }, maxItems: 8 } });

/** From the JSON that was asked for, or from a plain or bulleted list. */
function listedArms(reply: string): string[] | undefined {
  const lists = findJson(reply)
    .map((json) => (json as { arms?: unknown }).arms ?? json)
    .filter((list): list is string[] => Array.isArray(list) && list.every((arm) => typeof arm === "string"));
  const arms = soleAnswer(lists);
  // Beside another arm, "no treatment" is one, and not a way of saying that there are none.
  if (arms) return arms.flatMap((arm) => (arms.length > 1 && /^no \w+$/i.test(arm) ? arm : splitLines(arm)));
  if (lists.length > 0 || /^\W*[{[]|\{"/.test(reply)) return undefined;
  return splitList(stripBoilerplate(reply, /^(?:the )?(?:trial |study )?arms(?: are| were)?:/i));
}

function joinRepeats(rows: Finding[]): Finding[] {
  const byName = groupBy(rows, ({ value }) => value?.toLowerCase());
  return Array.from(byName.values(), (same) => ({ ...same[0], spans: same.flatMap(({ spans }) => spans) }));
}

/** Lists a trial abstract's arms, each with its words wherever they stand in the text. */
export const openTask: OpenTask = () => {
  const system = readPrompt("arms-instructions");
  const question: Question<Finding[]> = {
    system,
    examples: system,
    schema: SCHEMA,
    user: (text) => readPrompt("arms-question", { text }),
    maxReplyTokens: 160,
    resolve(reply, grounder, { tagged }) {
      return listedArms(reply)?.flatMap((value) => {
        const spans = labelArm(value, tagged.note.text);
        // "Control group" is an arm, though it has no word to label.
        return spans.length > 0 || grounder.ground(value) ? { value, spans, source: "model" as const } : [];
      });
    },
  };
  return {
    hasRules: false,
    encoding: spanEncoding({ finish: joinRepeats }),
    groups: ["drug", "procedure"],
    async read({ note, sentences }, { ask }) {
      if (!ask || sentences.length === 0) return [];
      const whole = { start: 0, end: note.text.length };
      const rows =
        whole.end <= LONGEST_ABSTRACT
          ? ((await ask.around(whole, { before: 0, after: 0 }, question)) ?? [])
          : (await ask.inChunks(question)).flat();
      return [...new Map(rows.map((row) => [row.value?.toLowerCase(), row])).values()];
    },
  };
};
