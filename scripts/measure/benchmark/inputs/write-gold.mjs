// Labels in each gold format, placed by pattern. They give a scorer work, and say nothing of accuracy.
import { writePrivateFile } from "../../../../dist/platform/files/private-file.js";
import { writeFolder, writeNotes } from "./write-notes.mjs";

const dosesIn = (text) => [...text.matchAll(/\b([A-Za-z]+) (\d+ mg)/dg)];
const oneLine = (text) => text.replace(/\s/g, " ");
const writeLines = (path, lines) => writePrivateFile(path, `${lines.join("\n")}\n`);

function standoff(text) {
  const labels = dosesIn(text).map(({ 1: drug, 2: strength, indices }, at) => {
    const [first, second] = [`T${2 * at + 1}`, `T${2 * at + 2}`];
    return `${first}\tDrug ${indices[1].join(" ")}\t${drug}
${second}\tStrength ${indices[2].join(" ")}\t${strength}
R${at + 1}\tStrength-Drug Arg1:${second} Arg2:${first}
A${at + 1}\tStatus ${first} active\n`;
  });
  return labels.join("");
}

function pubtatorLines({ id, text }) {
  const mentions = dosesIn(text).map(({ 1: drug, indices }) => [id, ...indices[1], drug, "Chemical", "D999999"]);
  return [`${id}|t|${oneLine(text)}`, ...mentions.map((cells) => cells.join("\t"))];
}

function negexLines({ id, text }) {
  const sentences = [...oneLine(text).matchAll(/[A-Z][^.]* ([a-z]+)\./g)];
  return sentences.map(([sentence, word]) => [id, word, sentence, "Affirmed", "Recent", "Patient"].join("\t"));
}

function pronounLines({ id, text }) {
  const pronoun = /\b(\w+)\W+(it|[Ss]?[Hh]e) /d.exec(text);
  return pronoun ? [[id, pronoun.indices[2], pronoun.indices[1]].join()] : [];
}

const tokenLines = ({ id, text }) => [`-DOCSTART- (${id})`, ...text.match(/\S+/g).map((token) => `${token} O`)];

export const writeGold = {
  brat: (path, notes) =>
    writeFolder(
      path,
      notes.flatMap(({ id, text }) => [
        [`${id}.txt`, text],
        [`${id}.ann`, standoff(text)],
      ]),
    ),
  pubtator: (path, notes) => writeLines(path, notes.flatMap(pubtatorLines)),
  "negex.txt": (path, notes) => writeLines(path, ["A header", ...notes.flatMap(negexLines)]),
  "ebm-nlp.txt": (path, notes) => writeLines(path, notes.flatMap(tokenLines)),
  "pronouns.csv": (path, notes) =>
    writeLines(path, [
      "note,pronoun_start,pronoun_end,antecedent_start,antecedent_end",
      ...notes.flatMap(pronounLines),
    ]),
  "answers.jsonl": (path, notes) => writeNotes.jsonl(path, notes, (note) => ({ ...note, answer: {} })),
  "pairs.jsonl": (path, notes) =>
    writeNotes.jsonl(path, notes, ({ text }) => ({ premise: text, hypothesis: "She has gout.", label: "neutral" })),
  "codes.csv": (path, notes) =>
    writeNotes.csv(
      path,
      notes.map((note) => ({ ...note, codes: "A;B" })),
    ),
  "notes.jsonl": writeNotes.jsonl,
};
