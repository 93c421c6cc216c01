import { LINK_OUTPUTS } from "../../../src/models/encoder/encoder-file.js";
import { letterPieces } from "../../models/encoder/letter-pieces.js";

/** Makes a labelled note's examples, and reads it with an encoder that has learnt them by heart. */
export async function learnByHeart(encoding, sample, window = 96) {
  const shape = { pieces: letterPieces(), window };
  const labels = [];
  const labelOf = (name) => (labels.includes(name) ? labels.indexOf(name) : labels.push(name) - 1);
  const examples = await encoding.examples(sample, shape, labelOf);
  const replies = examples.flatMap(({ inputs, tags = [], links = [], options, answer, present }) => {
    const width = labels.length + LINK_OUTPUTS.ranks + 2 * LINK_OUTPUTS.width;
    const rows = inputs.flatMap(({ ids }) =>
      ids.map(() => new Float32Array(width).fill(-20, 0, -2 * LINK_OUTPUTS.width)),
    );
    for (const [at, tag] of tags.entries()) if (tag >= 0) rows[at][tag] = 20;
    for (const [value, , rank, isLinked] of links) if (isLinked) rows[value][labels.length + rank] = 20;
    if (options) for (const row of rows.slice(...options[answer])) row[0] = 20;
    // The last piece of the text speaks for a note's labels.
    else
      for (const label of present ?? [answer ?? []].flat())
        rows[rows.length - inputs.at(-1).types.filter(Boolean).length - 2][label] = 20;
    return inputs.map(({ ids }) => ({ ids, rows: rows.splice(0, ids.length) }));
  });
  async function run({ ids }) {
    if (ids.length > window) throw new Error("An input is longer than the window.");
    const reply = replies.shift();
    if (String(reply.ids) !== String(ids)) throw new Error("Reading gave another input than training did.");
    return reply.rows;
  }
  return { examples, labels, rows: await encoding.read(sample.tagged, { ...shape, labels, run }, sample.targets) };
}
