import { basename } from "node:path";
import { UnreadableError } from "../../platform/errors.js";
import { splitCell } from "../../platform/tables/read-data-table.js";
import { readTable } from "../../platform/tables/read-table.js";
import { isRoundedNumber, rounded } from "../../platform/tables/table-row.js";
import { GROUPS, type Group, TERM_KINDS } from "../concept.js";
import { parseCode } from "../parse-code.js";
import { type EntryTerm, type EntryTermKind, EVERY_CONCEPT } from "../store/entry.js";
import { ABSENT } from "../store/source-writer.js";
import type { Loader } from "./loader.js";

const COLUMNS = {
  term: ["term", "terms", "synonym", "synonyms", "name"],
  concept: ["concept", "code", "id", "concept id", "cui"],
  name: ["name", "preferred name", "concept name", "label"],
  kind: ["kind", "term type"],
  abbreviations: ["abbreviations", "abbreviation"],
  brands: ["brands", "brand"],
  group: ["group", "semantic group"],
  parents: ["parents", "parent"],
  action: ["action"],
} as const;

const TAGGED_GROUPS = GROUPS.filter((group) => group !== "other");

const HINT =
  "A file that is no known release is read as a table of terms, with columns such as term, concept and group";

interface Draft {
  id: string;
  /** Given only by a table that names the concept itself. */
  name?: string;
  reference: string;
  group?: Group;
  terms: EntryTerm[];
  parents: Draft[];
}

/** A concept without a group is written as `other`: it stands for one that the index must already have. */
export const loadTermTable: Loader = async ([{ path }], writer, { defaultGroup }) => {
  const drafts = new Map<string, Draft>();
  const draftFor = (reference: string): Draft => {
    const id = parseCode(reference) ?? `LOCAL:${reference.toLowerCase().replace(/[^\p{L}\p{N}+.]+/gu, "-")}`;
    const draft = drafts.get(id) ?? { id, reference, terms: [], parents: [] };
    drafts.set(id, draft);
    return draft;
  };
  const everywhere: EntryTerm[] = [];
  for await (const { line, values } of readTable(path, { columns: COLUMNS, required: ["term"], hint: HINT })) {
    const choose = <Value extends string>(column: keyof typeof COLUMNS, allowed: readonly Value[]) => {
      const written = values[column].trim().toLowerCase() as Value;
      if (written === "" || allowed.includes(written)) return written || undefined;
      throw new UnreadableError(path, `the ${column} is "${written}", and must be one of: ${allowed.join(", ")}`, line);
    };
    const suppresses = choose("action", ["add", "suppress"]) === "suppress";
    const termsOf = (cell: string, kind: EntryTermKind): EntryTerm[] =>
      splitCell(cell).map((text) => ({ text, kind: suppresses ? "suppressed" : kind }));
    const terms = [
      ...termsOf(values.term, choose("kind", TERM_KINDS) ?? "synonym"),
      ...termsOf(values.abbreviations, "abbreviation"),
      ...termsOf(values.brands, "brand"),
    ];
    const name = values.name.trim();
    const reference = values.concept.trim() || (suppresses && values.term === values.name ? "" : name);
    if ([reference, ...splitCell(values.parents)].some(isRoundedNumber))
      throw new UnreadableError(path, rounded("code"), line);
    if (suppresses && !reference) {
      everywhere.push(...terms);
      continue;
    }
    if (terms.length === 0 && !name && !(reference && values.parents.trim()))
      throw new UnreadableError(path, "the row has no term", line);
    const draft = draftFor(reference || terms[0].text);
    draft.name ??= name || undefined;
    draft.group ??= choose("group", TAGGED_GROUPS) ?? (suppresses ? undefined : defaultGroup);
    draft.terms.push(...terms);
    draft.parents.push(...splitCell(values.parents).map(draftFor));
  }

  // A parent may be given by name where its own row gives a code.
  const named = new Map(
    [...drafts.values()].flatMap((draft) => (draft.name ? [[draft.name.toLowerCase(), draft]] : [])),
  );
  const resolve = (draft: Draft) => (draft.terms.length === 0 && named.get(draft.reference.toLowerCase())) || draft;
  const rows = new Map<Draft, number>();
  for (const draft of drafts.values()) {
    if (resolve(draft) !== draft) continue;
    const { id, reference, group = "other", terms } = draft;
    const isCoded = draft.group && /\d/.test(reference) && !reference.includes(" ");
    const name = draft.name ?? ((isCoded && terms[0]?.text) || reference);
    const own: EntryTerm[] = draft.group ? [{ text: name, kind: "name" }] : [];
    rows.set(draft, writer.add({ id, name, group, terms: [...own, ...terms] }));
  }
  const hierarchy = writer.hierarchy("LOCAL", "curated");
  for (const draft of drafts.values()) {
    const rowOf = (one: Draft) => rows.get(resolve(one)) ?? ABSENT;
    for (const parent of draft.parents) writer.link(rowOf(draft), rowOf(parent), hierarchy);
  }
  if (everywhere.length > 0) writer.add({ id: EVERY_CONCEPT, name: "", group: "other", terms: everywhere });
  return { name: basename(path) };
};
