import { withChosenIndex } from "../../engine/choose-index.js";
import type { Note } from "../../input/note.js";
import type { NoteOptions } from "../../input/note-options.js";
import { readNotes } from "../../input/open-input.js";
import type { Mapper } from "../../mapper/create-mapper.js";
import { printable } from "../../platform/format.js";
import { today } from "../../text/day.js";
import { loadProtocol } from "./protocol/load-protocol.js";
import type { Criterion, NamedSet, Protocol } from "./protocol/protocol.js";
import { questionsOf } from "./rules/questions.js";
import { screenPatient } from "./screen-patient.js";
import type { Verdict } from "./verdict.js";

interface ExampleResult extends Pick<Verdict, "criterion" | "verdict" | "reason"> {
  note: string;
  expected: Verdict["verdict"];
}

export type ProtocolCheck = Awaited<ReturnType<typeof inspectProtocol>>;

type Notes = AsyncIterable<Note> | Note[];

const SHOWN = 12;

/** Each set's first members, and what it matches most often in the notes. */
async function describeSets({ conceptSets, terms }: Protocol, mapper: Mapper, notes: Notes) {
  const tallies = [...conceptSets.values()].map((set) => ({ set, counts: new Map<string, number>() }));
  for await (const note of notes) {
    for (const { concept, start, end } of mapper.tag(note, terms).mentions) {
      for (const { set, counts } of tallies) {
        if (!concept || !set.has(concept)) continue;
        const text = note.text.slice(start, end).toLowerCase().replace(/\s+/g, " ");
        counts.set(text, (counts.get(text) ?? 0) + 1);
      }
    }
  }
  return tallies.map(({ set, counts }) => ({
    name: set.name,
    size: set.ids().length,
    members: [...new Set([...set.roots, ...set.concepts().slice(0, SHOWN)])].slice(0, SHOWN).map(({ name }) => name),
    matches: [...counts]
      .sort((a, b) => b[1] - a[1])
      .slice(0, SHOWN)
      .map(([text, count]) => ({ text, count })),
  }));
}

/** Tests are left out, since an inclusion and an exclusion may well limit one test from either side. */
function sharedRoot(one: NamedSet, other: NamedSet) {
  return [...one.roots.filter(other.has), ...other.roots.filter(one.has)].find(({ group }) => group !== "lab");
}

function findOverlaps(criteria: readonly Criterion[]): string[] {
  const ofKind = (wanted: Criterion["kind"]) => criteria.filter(({ kind, atVisit }) => kind === wanted && !atVisit);
  return ofKind("exclusion").flatMap((exclusion) =>
    ofKind("inclusion").flatMap((inclusion) => {
      const [shared] = exclusion.sets.flatMap((set) => inclusion.sets.flatMap((other) => sharedRoot(other, set) ?? []));
      if (!shared) return [];
      return `${exclusion.id} may exclude the patients that ${inclusion.id} asks for: both take in ${shared.name}. If that is not meant, add it to "except".`;
    }),
  );
}

function describeQuestions(criterion: Criterion): string[] {
  if (criterion.atVisit) return [];
  return questionsOf(criterion).map(({ question, sets }) => {
    const cost = sets.length === 0 ? " It names no concepts, so a model reads the whole record." : "";
    return `${criterion.id} stays to check wherever it turns on "${question}", unless a model answers that.${cost}`;
  });
}

/** Each example is read by the rules as one note of today. One that needs a question answered cannot be tested. */
async function runExamples(protocol: Protocol, mapper: Mapper, date: string) {
  const examples: ExampleResult[] = [];
  const untested: string[] = [];
  for (const criterion of protocol.criteria) {
    for (const { note, verdict: expected } of criterion.examples) {
      const patient = { id: "example", notes: [{ id: "example", patient: "example", date, text: note }] };
      const options = { protocol: { ...protocol, criteria: [criterion] }, mapper, asOf: date, asOfIsDefault: true };
      const [{ verdict, reason, open }] = (await screenPatient(patient, { ...options, reader: "rules" })).verdicts;
      if (verdict === "unknown" && expected !== "unknown" && open && questionsOf(criterion).length > 0)
        untested.push(`Not tested, as it turns on a question: the example "${note}" of ${criterion.id}.`);
      else examples.push({ criterion: criterion.id, note, expected, verdict, reason });
    }
  }
  return { examples, untested };
}

export async function inspectProtocol(protocol: Protocol, mapper: Mapper, notes: Notes) {
  const { name, criteria } = protocol;
  const sets = await describeSets(protocol, mapper, notes);
  const { examples, untested } = await runExamples(protocol, mapper, today());
  const drafts = criteria.filter(({ reviewed, atVisit }) => !reviewed && !atVisit).map(({ id }) => id);
  const warnings = [...findOverlaps(criteria), ...criteria.flatMap(describeQuestions), ...untested];
  if (drafts.length > 0) warnings.push(`Not yet reviewed, so they make nobody ineligible: ${drafts.join(", ")}.`);
  return { name, sets, warnings, examples };
}

export interface CheckProtocolOptions extends NoteOptions {
  /** Notes in which to count what each concept set matches. */
  notes?: readonly string[];
  index?: string;
  /** A table of extra context rules. */
  rules?: string;
}

/** What a protocol's concept sets expand to and match, where its criteria clash, and how its examples fare. */
export async function checkProtocol(protocol: string, options: CheckProtocolOptions = {}): Promise<ProtocolCheck> {
  return withChosenIndex([], { ...options, protocol }, (index) => {
    const notes = options.notes?.length ? readNotes(options.notes, options) : [];
    return inspectProtocol(loadProtocol(protocol, index.ontology), index.mapper, notes);
  });
}

export function formatProtocolCheck({ name, sets, warnings, examples }: ProtocolCheck): string {
  const failed = examples.filter(({ verdict, expected }) => verdict !== expected);
  const passed = `${examples.length - failed.length} of ${examples.length} examples pass.`;
  const lines = [
    ...sets.flatMap(({ name: set, size, members, matches }) => [
      size === 0 ? `${set}: the protocol's own terms` : `${set}: ${size} ${size === 1 ? "concept" : "concepts"}`,
      ...(size > 0 ? [`  holds    ${members.join(", ")}${size > members.length ? ", ..." : ""}`] : []),
      ...(matches.length > 0
        ? [`  matches  ${matches.map(({ text, count }) => `${text} (${count})`).join(", ")}`]
        : []),
    ]),
    "",
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...failed.map(
      ({ criterion, note, expected, verdict, reason }) =>
        `Failed: ${criterion} is ${verdict}, not ${expected}, for "${note}" (${reason}).`,
    ),
    `${name} is valid. ${examples.length > 0 ? passed : "It has no examples."}`,
  ];
  return lines.map(printable).join("\n");
}
