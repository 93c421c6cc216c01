import { splitLines, splitList } from "../../../models/asking/split-list.js";
import { MEDICATION_STATUSES, type MedicationStatus } from "../statuses-at-end.js";

const WORDINGS: Record<MedicationStatus, string> = {
  active: "active|current|continued",
  discontinued: "discontinued|stopped|held|on hold|completed|inactive",
  neither: "neither|allerg(?:y|ies|ic)|considered",
};
const STATUS = `(${Object.values(WORDINGS).join("|")})\\b`;
const STATUS_FIRST = new RegExp(`^${STATUS}(?: (?:medications?|drugs?))?\\s*:(.*)`, "i");
const STATUS_AFTER = new RegExp(`([^,;].*?)(?:[:(]|\\s[-–])\\s*(?:status: )?${STATUS}[^,;]*`, "gi");
const ROUTE = "oral|po|p\\.o\\.?|iv|intravenous|im|sq|subcutaneous|topical|inhaled|nebulized";
const LEADING = new RegExp(`^(?:(?:${ROUTE}|[\\d.]+ ?(?:mg|mcg|g|ml|units?)(?: of)?) )+`, "i");
const TRAILING = new RegExp(`\\s(?:[\\d(]|(?:${ROUTE}|by mouth|tablets?|daily|prn|[btq]id)\\b).*`, "i");
const LONGEST_LINE = 1000;

const statusIn = (word: string) =>
  MEDICATION_STATUSES.find((status) => new RegExp(`^(?:${WORDINGS[status]})$`, "i").test(word));

/** Whether a list of "Drug: status" stops in a drug's name or status, as in "aspirin: active, metformin: disc". */
function stopsInEntry(lines: readonly string[]): boolean {
  const line = lines.at(-1) ?? "";
  // With a drug to a line, what follows a status is a remark.
  if (lines.length > 1 && line.search(STATUS_AFTER) >= 0) return false;
  const [name, status = ""] = line
    .replace(STATUS_AFTER, "")
    .toLowerCase()
    .split(/:|\s[-–]/);
  // "No other medications are mentioned" is no drug's name.
  if (status === "" && /\b(?:no|are|is|were|medications?|drugs?)\b/.test(name)) return false;
  const wordings = Object.values(WORDINGS).join("|").split("|");
  return /\p{L}/u.test(name) && wordings.some((wording) => wording.startsWith(status.trim()));
}

/** Reads "Drug: status", "Drug (status)" and "Active: a, b", without doses and routes. Undefined for any other reply. */
export function resolveStatuses(reply: string): { drug: string; status: MedicationStatus }[] | undefined {
  const lines = splitLines(reply).map((line) => line.slice(0, LONGEST_LINE));
  let heading: string | undefined;
  const pairs = lines.flatMap((line) => {
    const first = STATUS_FIRST.exec(line);
    if (first) heading = first[1];
    const after = first ? [] : [...line.matchAll(STATUS_AFTER)].map(([, drug, word]) => [drug, word]);
    if (after.length > 0 || !heading) return after;
    return splitList(first?.[2] ?? line).map((drug) => [drug, heading ?? ""]);
  });
  if (lines.length > 0 && pairs.length === 0 && !heading) return undefined;
  const last = lines.at(-1);
  if (last && !heading && reply.endsWith(last) && !/[!)]$/.test(last) && stopsInEntry(lines)) return undefined;
  return pairs.flatMap(([written, word]) => {
    const drug = written.trim().replace(LEADING, "").replace(TRAILING, "");
    const status = statusIn(word);
    return drug && status ? { drug, status } : [];
  });
}
