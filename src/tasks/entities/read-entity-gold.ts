import { basename, dirname } from "node:path";
import type { GoldCase } from "../../evaluation/benchmark.js";
import { type FolderFile, isArchive, openFolder } from "../../evaluation/open-folder.js";
import { groupBy } from "../../platform/collections.js";
import { RefusedError, UnreadableError } from "../../platform/errors.js";
import { linesOf } from "../../platform/files/read-text.js";
import { plainName } from "../../platform/tables/find-header.js";
import { type Entity, parseBrat } from "../drugs/scoring/annotations.js";
import { readPubtator } from "../tagging/read-pubtator.js";

const CONCEPT = /^c=".*" (\d+):(\d+) (\d+):(\d+)\|\|t="([^"]+)"/;

/** Reads an i2b2 2010 `.con` file. Lines count from 1 and words from 0, and the last word is part of the span. */
function parseI2b2Concepts(concepts: string, { file, text }: { file: string; text: string }): Entity[] {
  const lines = [...text.matchAll(/[^\n]*\n?/g)].map((line) =>
    [...line[0].matchAll(/\S+/g)].map(({ 0: word, index }) => ({
      start: line.index + index,
      end: line.index + index + word.length,
    })),
  );
  return linesOf(concepts).flatMap((line, at) => {
    if (line.trim() === "") return [];
    const match = CONCEPT.exec(line.trim());
    if (!match) throw new UnreadableError(file, "this is not a concept of i2b2 2010", at + 1);
    const [first, last] = [1, 3].map((part) => lines[Number(match[part]) - 1]?.[Number(match[part + 1])]);
    if (!first || !last) throw new UnreadableError(file, "the text has no such line and word", at + 1);
    return { type: match[5], start: first.start, end: last.end };
  });
}

/** Reads an i2b2 2012 file by patterns, since its bare ampersands stop an XML parser. Untyped tags are left out. */
function parseI2b2Events(xml: string, file: string): { text: string; entities: Entity[] } {
  const [, text, tags] = /<TEXT><!\[CDATA\[(.*?)\]\]><\/TEXT>(.*)/s.exec(xml.replaceAll("\r\n", "\n")) ?? [];
  if (!tags?.includes("<TAGS")) throw new UnreadableError(file, "an i2b2 2012 file has a TEXT and then its TAGS");
  const entities = [...tags.matchAll(/<(?:EVENT|TIMEX3) .*/g)].flatMap(([tag]) => {
    const [start, end, type] = ["start", "end", "type"].map((name) => new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1]);
    return type ? { type, start: Number(start), end: Number(end) } : [];
  });
  return { text, entities };
}

export interface EntityCase extends GoldCase {
  entities: Entity[];
  /** Every type that the gold labels, in any note. */
  types?: readonly string[];
}

type Labelled = { id: string; text: string; entities: Entity[] };

/** The NCBI disease corpus's four types are scored as one, as in its published results. */
const NCBI_TYPE = /^(?:SpecificDisease|DiseaseClass|Modifier|CompositeMention)$/;

const stemOf = (path: string): string => basename(path).replace(/\.\w+$/, "");

/** A file of labels has its text beside it, or in a folder beside its own: `concept/` and `txt/` in i2b2 2010. */
function withTexts(labels: FolderFile[], files: FolderFile[]): Labelled[] {
  const texts = groupBy(
    files.filter(({ path }) => path.endsWith(".txt")),
    ({ path }) => stemOf(path),
  );
  return labels.map(({ path, read }) => {
    const named = texts.get(stemOf(path)) ?? [];
    const under = (folder: string) => named.find((text) => text.path.startsWith(`${folder}/`));
    const text = (under(dirname(path)) ?? under(dirname(dirname(path))) ?? named[0])?.read();
    if (text === undefined) throw new UnreadableError(path, `name a folder that holds ${stemOf(path)}.txt as well`);
    const source = { file: path, text };
    const entities = path.endsWith(".ann") ? parseBrat(read(), source).entities : parseI2b2Concepts(read(), source);
    return { id: stemOf(path), text, entities };
  });
}

function readLabelled(path: string): Labelled[] {
  const files = openFolder(path);
  const named = (pattern: RegExp) => files.filter((file) => pattern.test(file.path));
  const standoff = named(/\.(?:ann|con)$/);
  if (standoff.length > 0) return withTexts(standoff, files);
  // PubTator corpora often have a copy in BioC beside them.
  const xml = named(/\.xml$/i).filter((file) => !file.read().includes("BioC.dtd"));
  if (xml.length > 0) return xml.map((file) => ({ id: stemOf(file.path), ...parseI2b2Events(file.read(), file.path) }));
  if (isArchive(path)) throw new RefusedError(`${path} holds no brat or i2b2 files. Unpack it, if it holds PubTator.`);
  return readPubtator(path).map(({ id, text, mentions }) => ({
    id,
    text,
    entities: mentions.map(({ type, start, end, text: quoted }) => {
      if (plainName(quoted) !== plainName(text.slice(start, end))) {
        throw new UnreadableError(path, `in ${id}, the mention at ${start} is not the text at those offsets`);
      }
      return { type: NCBI_TYPE.test(type) ? "Disease" : type, start, end };
    }),
  }));
}

/** Reads PubTator, brat, i2b2 2010 or i2b2 2012. The names of the files tell which. */
export function readEntityGold(path: string): EntityCase[] {
  const cases = new Map<string, EntityCase>();
  for (const { id, text, entities } of readLabelled(path)) {
    if (entities.some(({ start, end }) => !(start < end && end <= text.length))) {
      throw new UnreadableError(path, `a mention in ${id} lies outside its text`);
    }
    const earlier = cases.get(id)?.note.text;
    if (earlier !== undefined && earlier !== text) throw new UnreadableError(path, `two documents have the id ${id}`);
    if (earlier !== undefined) continue;
    const distinct = new Map(entities.map((entity) => [`${entity.start} ${entity.end} ${entity.type}`, entity]));
    cases.set(id, { note: { id, patient: id, text }, entities: [...distinct.values()] });
  }
  return [...cases.values()];
}
