/** In one word, what a note says of a mention. */
export function readingOf({ subject, hypothetical, uncertain, negated, status }) {
  if (subject !== "patient") return "another's";
  if (hypothetical || status === "planned" || status === "declined") return "named";
  if (uncertain) return "doubted";
  if (negated) return "denied";
  if (status === "allergy") return "allergy";
  return status === "stopped" || status === "resolved" ? "over" : "stated";
}
