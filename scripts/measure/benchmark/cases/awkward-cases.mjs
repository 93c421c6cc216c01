// Input of shapes that would show work growing faster than the text.
import { drawNotes } from "../inputs/draw-notes.mjs";
import { extract, screen, tag } from "./note-cases.mjs";

const TINY_NOTE = 200;

const oneNote = (reshape) => (texts, megabytes) => {
  const [text, size] = [reshape(texts.join("\n\n")), megabytes * 1e6];
  return [{ id: "1", date: "2020-01-02", text: text.repeat(Math.ceil(size / text.length)).slice(0, size) }];
};
const tinyNotes = (texts, megabytes) => [
  ...drawNotes(
    texts.map((text) => text.slice(0, TINY_NOTE)),
    megabytes,
  ),
];

const SHAPES = {
  "one huge note": { draw: oneNote((all) => all) },
  "no punctuation": { draw: oneNote((all) => all.replace(/\W+/g, " ")) },
  "no spaces": { draw: oneNote((all) => all.replace(/\s+/g, "")) },
  "one line of repeats": { draw: oneNote(() => "no breast and ovarian cancer (BOC), aspirin 81 mg for pain, K 4.2, ") },
  "one patient": { draw: (texts, size) => tinyNotes(texts, size).map((note) => ({ ...note, patient: "P" })) },
  "tiny files": { draw: tinyNotes, format: "text" },
};

const JOBS = [
  { ...tag, name: "tag", options: (notes) => ({ args: [notes] }) },
  { ...screen, name: "screen", options: (notes, out) => ({ args: [notes], protocol: "n2c2-2018", out }) },
  ...["relations", "medications"].map((task) => ({
    ...extract(task),
    options: (notes, out) => ({ args: [task, notes], out }),
  })),
];

export const awkwardCases = JOBS.flatMap(({ name, command, takes, options }) =>
  Object.entries(SHAPES).map(([shape, { draw, format }]) => ({
    name: `${name}, ${shape}`,
    unit: "MB",
    usual: 0.1,
    command,
    takes,
    prepare: async ({ inputs, amount, out }) =>
      options(await inputs.written(`${shape}-${amount}`, draw(inputs.texts, amount), format), out),
  })),
);
