import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Note } from "../../../input/note.js";
import { addNew } from "../../../platform/collections.js";
import { RefusedError, UnreadableError } from "../../../platform/errors.js";
import { readJsonLines } from "../../../platform/files/read-json-lines.js";
import { readText } from "../../../platform/files/read-text.js";
import { codePointOffsets } from "../../../text/span.js";
import { DRUGS_FILE, RELATIONS_FILE } from "../results/relation-rows.js";
import { type Annotations, type Entity, linkOf, parseBrat } from "./annotations.js";

const quote = z.object({ start: z.number(), end: z.number(), text: z.string() });
const row = z.object({ note: z.coerce.string(), drug: quote, type: z.string().optional(), value: quote.optional() });

/** A system's answers for some notes, from the folder of an `extract relations` run or from one of `.ann` files. */
export async function readAnswers(folder: string, notes: readonly Note[]): Promise<Map<string, Annotations>> {
  if (!existsSync(folder)) throw new UnreadableError(folder, "there is no such folder");
  const names = new Set(readdirSync(folder));
  if (names.has(RELATIONS_FILE)) return readRun(folder, notes);
  const answered = notes.filter(({ id }) => names.has(`${id}.ann`));
  if (answered.length === 0)
    throw new RefusedError(`${folder} has no ${RELATIONS_FILE}, and no .ann file of the gold's.`);
  return new Map(
    answered.map(({ id, text }) => {
      const file = join(folder, `${id}.ann`);
      return [id, parseBrat(readText(file), { file, text })];
    }),
  );
}

async function readRun(folder: string, notes: readonly Note[]): Promise<Map<string, Annotations>> {
  const known = new Map(
    notes.map(({ id, text }) => [id, { text, ...codePointOffsets(text), seen: new Set<string>() }]),
  );
  const answers = new Map<string, Annotations>();
  let strangers = 0;
  for (const file of [DRUGS_FILE, RELATIONS_FILE].map((name) => join(folder, name)).filter(existsSync)) {
    for await (const { line, value } of readJsonLines(file)) {
      const { data } = row.safeParse(value);
      if (!data) throw new UnreadableError(file, "this is not a row with a note and a drug", line);
      const note = known.get(data.note);
      if (!note) {
        strangers++;
        continue;
      }
      const answer = answers.get(data.note) ?? { entities: [], links: [] };
      answers.set(data.note, answer);
      const add = (type: string, { start, end, text }: z.infer<typeof quote>): Entity => {
        const entity = { type, start: note.toUtf16(start), end: note.toUtf16(end) };
        if (note.text.slice(entity.start, entity.end) !== text) {
          throw new UnreadableError(
            file,
            "the gold's note has other text at these offsets; run on the gold's notes",
            line,
          );
        }
        if (addNew(note.seen, `${type} ${start} ${end}`)) answer.entities.push(entity);
        return entity;
      };
      const drug = add("Drug", data.drug);
      if (data.type && data.value) answer.links.push(linkOf(data.type, add(data.type, data.value), drug));
    }
  }
  if (answers.size === 0 && strangers > 0)
    throw new RefusedError(`None of the notes in ${folder} is among the gold's.`);
  return answers;
}
