import { anyOf, wordsIn } from "../protocol/wording.js";
import type { Kind } from "./grammar/piece.js";

/** A line of criteria, unwrapped, with the list that stands under it. */
export interface Entry {
  text: string;
  /** Whether it had a bullet or a number. */
  isListed: boolean;
  entries: Entry[];
}

interface Section {
  kind: Kind;
  /** What the heading says beyond its kind, such as "for healthy controls". */
  scope: string;
  entries: Entry[];
}

interface Open extends Entry {
  indent: number;
  /** The sort of its bullet or number. */
  style: string;
}

const MARKER =
  /^(?:[-*+–—o](?:\s+|$)|[•·▪●◦■‣○□☐➢➤►▶✓✔❖♦◆\uf000-\uf0ff]\s*|-(?=\p{L})|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})(?:\)\s*|\.\s+|\.(?=\p{Lu}\p{Ll})))/iu;
const HEADING = new RegExp(
  String.raw`^[#*_\s]*(?:${anyOf("before heading")}\s+)*(?:(?:criteria (?:for|of) )?(non[- ]?inclusion|exclusion|inclusion)s?(?:\s+criteri(?:a|on))?|(exclude|include)d?(?=\s*:)|eligibility(?: criteria)?)[*_]*\s*(?:([^:]{0,60}):[*_]*\s*(.*)|[-.]?)$`,
  "i",
);
const SCOPED_HEADING =
  /^(.{1,50}?)[\s:-]+(exclusion|inclusion) criteria\s*:?$|^(exclusion|inclusion) criteria (.{1,60})$/i;
const INLINE_HEADING = /(?<=[.;])[ \t]+(?=(?:key )?(?:in|ex)clusion(?: criteria)? ?:)/gi;
const REFERS = wordsIn("refers");
const NOTHING = new RegExp(String.raw`^(?:${anyOf("empty")}|<!-- -->|\x60{3}\w*|[^\p{L}\d]*)\.?$`, "iu");
const UNFINISHED = new RegExp(String.raw`\b${anyOf("unfinished")}$`);
const WRAPPED_LENGTH = 60;
const DEEPEST = 8;

// Word and PDFs give the signs of the Symbol and Wingdings fonts as private characters, and web pages escape theirs.
const SIGNS: Record<string, string> = {
  "\uf0b3": "≥",
  "\uf0a3": "≤",
  "\uf03e": ">",
  "\uf03c": "<",
  "\uf0b1": "±",
  "\uf0b4": "×",
  "\uf06d": "µ",
  "&ge;": "≥",
  "&le;": "≤",
  "&gt;": ">",
  "&lt;": "<",
  "&amp;": "&",
  "&nbsp;": " ",
};

function asTyped(text: string): string {
  return text
    .replace(/[\uf000-\uf0ff]|&[a-z]{2,4};/g, (sign) => SIGNS[sign] ?? sign)
    .replace(/[\u00ad\u200b\ufeff]/g, "")
    .replace(/[ﬀ-ﬄ]/g, (ligature) => ligature.normalize("NFKC"));
}

function readHeading(text: string): { kind: Kind; scope: string; rest: string } | undefined {
  const kindOf = (word = "") => (/^(?:ex|non)/i.test(word) ? "exclusion" : "inclusion");
  const plain = HEADING.exec(text);
  if (plain) return { kind: kindOf(plain[1] ?? plain[2]), scope: plain[3]?.trim() ?? "", rest: plain[4] ?? "" };
  const scoped = SCOPED_HEADING.exec(text);
  // A line that only refers to the criteria is no heading.
  if (!scoped || REFERS.test(scoped[1] ?? "")) return undefined;
  return { kind: kindOf(scoped[2] ?? scoped[3]), scope: scoped[1] ?? scoped[4], rest: "" };
}

function continues(last: Open, previousLine: string, text: string, indent: number): boolean {
  if (previousLine === "" || previousLine.endsWith(":")) return false;
  if (UNFINISHED.test(previousLine) || (last.isListed && indent > last.indent)) return true;
  const isLong = previousLine.length >= WRAPPED_LENGTH && !/[.;]$/.test(previousLine);
  return isLong && (indent >= 4 || (last.isListed && /^[\p{Ll}\d(]/u.test(text)));
}

/** Cuts pasted or registry text into sections and nested lists. With no heading, lines are inclusions. */
export function splitCriteria(written: string): Section[] {
  const sections: Section[] = [{ kind: "inclusion", scope: "", entries: [] }];
  const lines = asTyped(written)
    .replace(/\\([^\w\s])/g, "$1")
    .replace(INLINE_HEADING, "\n")
    .split(/\r\n?|[\n\v\f\u2028\u2029]/);
  let open: Open[] = [];
  let previousLine = "";
  for (const raw of lines) {
    const line = raw.replaceAll("\t", "    ").trimEnd();
    const indent = line.length - line.trimStart().length;
    const unmarked = (text: string) => {
      const marker = MARKER.exec(text)?.[0] ?? "";
      // A bullet may be followed by a number.
      const rest = text.slice(marker.length).replace(/^\.\s+/, "");
      return [marker, (/^[-*•]/.test(marker) ? rest.replace(MARKER, "") : rest).replace(/\s+/g, " ")];
    };
    let [marker, text] = unmarked(line.trim());
    const heading = readHeading(text);
    if (heading) {
      sections.push({ kind: heading.kind, scope: heading.scope, entries: [] });
      open = [];
      [marker, text] = unmarked(heading.rest);
    }
    const last = open.at(-1);
    if (last && !marker && text && continues(last, previousLine, text, indent)) last.text += ` ${text}`;
    else if (!NOTHING.test(text)) {
      const style = marker
        .trim()
        .replace(/\d+/g, "1")
        .replace(/[a-z]+/gi, "a");
      const isUnder = (parent: Open) => {
        if (indent > parent.indent + 1) return true;
        const hasSibling = open
          .slice(0, open.indexOf(parent) + 1)
          .some((other) => other.style === style && other.indent >= indent);
        return (
          indent >= parent.indent && marker !== "" && !hasSibling && (parent.isListed || !/[.;]$/.test(parent.text))
        );
      };
      while (open.length >= DEEPEST || (open.length > 0 && !isUnder(open[open.length - 1]))) open.pop();
      const entry = { text, isListed: marker !== "", entries: [], indent, style };
      (open.at(-1) ?? sections[sections.length - 1]).entries.push(entry);
      open.push(entry);
    }
    previousLine = line;
  }
  return sections.filter(({ entries }) => entries.length > 0);
}
