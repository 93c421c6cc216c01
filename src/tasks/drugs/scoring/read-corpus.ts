import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import type { GoldOptions } from "../../../evaluation/benchmark.js";
import { idsInSplit } from "../../../evaluation/split.js";
import { asUnreadable, RefusedError, UnreadableError } from "../../../platform/errors.js";
import { readJsonLines } from "../../../platform/files/read-json-lines.js";
import { linesOf, readText } from "../../../platform/files/read-text.js";
import { codePointOffsets, type Span } from "../../../text/span.js";
import { type Annotations, type Corpus, type LabelledNote, type Link, linkOf, parseBrat } from "./annotations.js";

const PAIR = /^(\d+)\|(.+)\|([^|]+)\|(\d+)\|\d+\|([^|]+)\|(\d+)\|\d+$/;
const NEGATIVE = /^(\d+) NEG (.*)$/;

/** Reads the ADE corpus (Gurulingappa et al. 2012). A sentence is a note, `PMID-N`, numbered as the files meet it. */
function readAdeCorpus(files: Partial<Record<"effects" | "doses" | "negatives", string>>, negatives: boolean): Corpus {
  const papers = new Map<string, Map<string, LabelledNote & { types: string[] }>>();
  const sentenceOf = (document: string, text: string) => {
    const sentences = papers.get(document) ?? new Map<string, LabelledNote & { types: string[] }>();
    const labelled = sentences.get(text) ?? {
      note: { id: `${document}-${sentences.size + 1}`, patient: document, text },
      document,
      gold: { entities: [], links: [] },
      types: [],
    };
    papers.set(document, sentences.set(text, labelled));
    return labelled;
  };
  for (const [type, path] of Object.entries({ ADE: files.effects, Dosage: files.doses })) {
    for (const { file, line, row } of rowsOf(path)) {
      const [, document, text, value, valueAt, drug, drugAt] = PAIR.exec(row) ?? [];
      const link = document && placePair(text, { type, value, drug, distance: Number(valueAt) - Number(drugAt) });
      if (!link) throw new UnreadableError(file, "this is not PMID|sentence|effect|begin|end|drug|begin|end", line);
      const { gold, types } = sentenceOf(document, text);
      if (!gold.links.some((other) => JSON.stringify(other) === JSON.stringify(link))) gold.links.push(link);
      types.push(type);
    }
  }
  for (const { file, line, row } of rowsOf(files.negatives)) {
    const [, document, text] = NEGATIVE.exec(row) ?? [];
    if (!document) throw new UnreadableError(file, 'this is not "PMID NEG sentence"', line);
    const { types } = sentenceOf(document, text);
    if (negatives) types.push("ADE", "Dosage");
  }
  return {
    format: "ADE corpus",
    notes: [...papers.values()].flatMap((sentences) => [...sentences.values()]).filter(({ types }) => types.length > 0),
    documents: [...papers.keys()],
    typeNames: { ADE: "ADE", Strength: "Dosage", Dosage: "Dosage" },
    caveat: negatives
      ? "The negative sentences hold unlabelled doses, so Dosage precision is a lower bound."
      : "Each type is scored only on the sentences known to hold it, as in the papers.",
  };
}

function rowsOf(file?: string): { file: string; line: number; row: string }[] {
  if (!file) return [];
  const rows = linesOf(readText(file));
  return rows.map((row, index) => ({ file, line: index + 1, row: row.trim() })).filter(({ row }) => row !== "");
}

/** The corpus counts offsets from the start of the abstract, which it does not supply: only their difference helps. */
function placePair(
  text: string,
  { type, value, drug, distance }: { type: string; value: string; drug: string; distance: number },
): Link | undefined {
  for (let at = text.indexOf(drug); at >= 0; at = text.indexOf(drug, at + 1)) {
    const start = at + distance;
    if (start >= 0 && text.startsWith(value, start)) {
      return linkOf(type, { start, end: start + value.length }, { start: at, end: at + drug.length });
    }
  }
  return undefined;
}

/** Mentions, each a list of fragments. */
const argument = z.object({ text: z.array(z.array(z.string())), start: z.array(z.array(z.number())) }).optional();

const event = z.object({
  event_type: z.string(),
  Effect: argument,
  Negated: z.object({ value: z.boolean() }).optional(),
  Treatment: z
    .object({
      Drug: argument,
      Dosage: argument,
      Route: argument,
      Freq: argument,
      Duration: argument,
      Disorder: argument,
    })
    .optional(),
});

const row = z.object({
  id: z.string(),
  context: z.string(),
  annotations: z.array(z.object({ events: z.array(event) })),
});

/** Reads PHEE's JSON Lines (Sun et al. 2022). */
async function readPhee(files: string[]): Promise<Corpus> {
  const notes: LabelledNote[] = [];
  for (const file of files) {
    for await (const { line, value } of readJsonLines(file)) {
      const { data } = row.safeParse(value);
      if (!data) throw new UnreadableError(file, "this is not a PHEE sentence with id, context and annotations", line);
      const { id, context: text, annotations } = data;
      const [document] = id.split("_");
      const links = annotations.flatMap(({ events }) => events).flatMap((each) => linksOf(each, text));
      notes.push({ note: { id, patient: document, text }, document, gold: { entities: [], links } });
    }
  }
  return {
    format: "PHEE",
    notes,
    documents: notes.map(({ document }) => document),
    typeNames: {
      Strength: "Dosage",
      Dosage: "Dosage",
      Route: "Route",
      Frequency: "Frequency",
      Duration: "Duration",
      Reason: "Reason",
      ADE: "ADE",
    },
    caveat: "PHEE ties arguments to a treatment, so each is paired with all of that treatment's drugs.",
  };
}

function linksOf({ event_type, Effect, Negated, Treatment = {} }: z.infer<typeof event>, text: string): Link[] {
  const { toUtf16 } = codePointOffsets(text);
  const spansOf = (mentions: z.infer<typeof argument>): Span[] =>
    (mentions?.start ?? []).map((starts, index) => ({
      start: toUtf16(Math.min(...starts)),
      end: Math.max(...starts.map((start, part) => toUtf16(start) + (mentions?.text[index]?.[part]?.length ?? 0))),
    }));
  const { Drug, Dosage, Route, Freq: Frequency, Duration, Disorder: Reason } = Treatment;
  const ADE = event_type === "Adverse_event" && !Negated?.value ? Effect : undefined;
  return Object.entries({ Dosage, Route, Frequency, Duration, Reason, ADE }).flatMap(([type, mentions]) =>
    spansOf(mentions).flatMap((value) => spansOf(Drug).map((drug) => linkOf(type, value, drug))),
  );
}

/** MACCROBAT's dosage often takes in the frequency, so the two are scored as one. */
const FROM_MACCROBAT = new Map([
  ["Dosage", "Dosage"],
  ["Frequency", "Dosage"],
  ["Administration", "Route"],
]);

/** Reads `.ann` files with the `.txt` beside each, labelled as in n2c2 2018 track 2 or as in MACCROBAT. */
function readBratCorpus(files: string[]): Corpus {
  const notes: LabelledNote[] = [];
  for (const file of files) {
    const id = basename(file, ".ann");
    const text = readText(file.replace(/ann$/, "txt"));
    const gold = parseBrat(readText(file), { file, text });
    notes.push({ note: { id, patient: id, text }, document: id, gold });
  }
  const documents = notes.map(({ document }) => document);
  if (!notes.some(({ gold }) => gold.links.some(({ type }) => type === "MODIFY"))) {
    return { format: "n2c2", notes, documents };
  }
  return {
    format: "MACCROBAT",
    notes: notes.map((labelled) => ({ ...labelled, gold: medicationLinks(labelled.gold) })),
    documents,
    typeNames: { Strength: "Dosage", Dosage: "Dosage", Frequency: "Dosage", Route: "Route" },
    caveat: "Strength, Dosage and Frequency are scored together as Dosage, which is how MACCROBAT labels them.",
  };
}

function medicationLinks({ links }: Annotations): Annotations {
  return {
    entities: [],
    links: links.flatMap(({ type, value, drug }) => {
      const name = FROM_MACCROBAT.get(value.type);
      return name && type === "MODIFY" && drug.type === "Medication" ? linkOf(name, value, drug) : [];
    }),
  };
}

/** Reads a labelled corpus from its folder or one of its files, whose names tell which it is. A split is by document. */
export async function readCorpus(
  path: string,
  { split = "all", limit, negatives }: Pick<GoldOptions, "split" | "limit" | "negatives"> = {},
): Promise<Corpus> {
  const corpus = await readWhole(path, negatives).catch((error) => {
    throw asUnreadable(error, path);
  });
  const documents = idsInSplit(corpus.documents, split);
  const notes = corpus.notes.filter(({ document }) => documents.has(document));
  const ids = notes.map(({ note }) => note.id);
  const kept = new Set([...idsInSplit(ids, "all")].slice(0, limit));
  if (kept.size === 0) throw new RefusedError(`${path} has no labelled notes in the split "${split}".`);
  return { ...corpus, notes: notes.filter(({ note }) => kept.has(note.id)) };
}

async function readWhole(path: string, negatives = false): Promise<Corpus> {
  const isFolder = (await stat(path)).isDirectory();
  const folder = isFolder ? path : dirname(path);
  const siblings = (await readdir(folder)).sort().map((name) => join(folder, name));
  const named = (pattern: RegExp, among = isFolder ? siblings : [path]) =>
    among.filter((file) => pattern.test(basename(file)));

  const [effects] = named(/^DRUG-AE\.rel/i);
  const [doses] = named(/^DRUG-DOSE\.rel/i);
  const [negativeFile] = named(/^ADE-NEG\.txt/i, effects || doses ? siblings : []);
  if (negatives && !negativeFile) throw new RefusedError("`negatives` needs the ADE corpus, with its ADE-NEG.txt.");
  if (effects || doses) return readAdeCorpus({ effects, doses, negatives: negativeFile }, negatives);
  const standoff = named(/\.ann$/);
  if (standoff.length > 0) return readBratCorpus(standoff);
  const phee = named(/\.jsonl?(\.gz)?$/);
  if (phee.length > 0) return readPhee(phee);
  throw new RefusedError(
    `${path} holds no brat files (.ann with .txt), ADE corpus (DRUG-AE.rel) or PHEE (.json). Unpack an archive first.`,
  );
}
