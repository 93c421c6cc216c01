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
