const LEAD_IN =
  /^(?:(?:sure|certainly|of course|okay)\b[,.!]?\s*|(?:the )?(?:final )?answer(?: is:?|:)\s*|(?:here|below) (?:is|are)\b[^:\n]{0,200}:\s*)+/i;
const SIGN_OFF = /\n\s*(?:note|explanation|let me know|i hope)\b[\s\S]*/i;
const QUOTED = /^["'“‘]([^"“”]*?)[.,]?["'”’]$/;

/** A reply without Markdown, courtesies, a last full stop or the quotes around it. `lead` is a task's own lead-in. */
export function stripBoilerplate(reply: string, lead?: RegExp): string {
  const plain = reply
    .replace(/```\w*|\*\*|__|`/g, "")
    .trim()
    .replace(LEAD_IN, "")
    .replace(SIGN_OFF, "");
  return (lead ? plain.replace(lead, "") : plain).trim().replace(/\.$/, "").replace(QUOTED, "$1").trim();
}

const BULLET = /^\s*(?:[-*•–]\s*|\(?\d{1,3}[.)]\s+)/;
const NOTHING = /^\(?(?:none|n\/a|nothing|no \w+)(?: (?:is|are|was|were))?(?: (?:mentioned|found|listed|given))?\)?$/i;
/** Not inside brackets, nor a thousands separator. */
const SEPARATOR = /(?:;|,(?!\d{3}\b))(?![^()]{0,200}\))(?:\s*and\b)?/;

/** The lines of a reply, without bullets, numbering, or those that only say "none". */
export function splitLines(reply: string): string[] {
  return stripBoilerplate(reply)
    .split("\n")
    .map((line) => stripBoilerplate(line.replace(BULLET, "")))
    .filter((line) => line !== "" && !NOTHING.test(line));
}

/** The items of a list: one a line, or between the commas and semicolons of a single line that has no bullet. */
export function splitList(reply: string): string[] {
  const lines = splitLines(reply).filter((line) => !line.endsWith(":"));
  const isInline = lines.length === 1 && !reply.split("\n").some((line) => BULLET.test(line.replaceAll("**", "")));
  return isInline ? lines[0].split(SEPARATOR).flatMap(splitLines) : lines;
}
