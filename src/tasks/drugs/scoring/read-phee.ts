import { z } from "zod";
import { UnreadableError } from "../../../platform/errors.js";
import { readJsonLines } from "../../../platform/files/read-json-lines.js";
import { codePointOffsets } from "../../../text/code-point-offsets.js";
import type { Span } from "../../../text/span.js";
import { type Corpus, type LabelledNote, type Link, linkOf } from "./corpus.js";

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
export async function readPhee(files: string[]): Promise<Corpus> {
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
