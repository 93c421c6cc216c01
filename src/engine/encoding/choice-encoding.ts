import type { TaggedNote } from "../../mapper/mention.js";
import type { Example } from "../../models/encoder/encoder-file.js";
import { mean } from "../../platform/collections.js";
import type { Span } from "../../text/span.js";
import type { Encoding, Finding, InputShape, Target } from "../task.js";
import { joinParts } from "./windows.js";

export interface Choice {
  target: Span;
  options: Pick<Finding, "value" | "fields">[];
}

const PIECES_BESIDE = 24;
const CHARACTERS_BESIDE = 12 * PIECES_BESIDE;
const PIECES_OF_A_NAME = 16;

/** The target amid its words, then as many options as fit. Further options go in further inputs. */
function pose(text: string, { target, options }: Choice, { pieces, window }: InputShape) {
  const idsOf = (start: number, end: number) => pieces.split(text, { start: Math.max(0, start), end }).ids;
  const context = [
    idsOf(target.start - CHARACTERS_BESIDE, target.start).slice(-PIECES_BESIDE),
    idsOf(target.start, target.end).slice(0, PIECES_OF_A_NAME),
    idsOf(target.end, target.end + CHARACTERS_BESIDE).slice(0, PIECES_BESIDE),
  ];
  const lead = joinParts(pieces, context).ids.length;
  const groups: number[][][] = [];
  const places: NonNullable<Example["options"]> = [];
  let [at, room] = [0, 0];
  for (const { value } of options) {
    const ids = pieces.split(value ?? "").ids.slice(0, PIECES_OF_A_NAME);
    if (ids.length >= room) {
      groups.push([]);
      [at, room] = [at + lead, window - lead];
    }
    groups[groups.length - 1].push(ids);
    places.push([at, at + ids.length + 1]);
    [at, room] = [at + ids.length + 1, room - ids.length - 1];
  }
  return { inputs: groups.map((group) => joinParts(pieces, context, group)), options: places };
}

/** Multiple choice. The options are read beside the text, so an encoder can weigh one that it was never taught. */
export function choiceEncoding(choicesIn: (tagged: TaggedNote, targets?: readonly Target[]) => Choice[]): Encoding {
  return {
    keysOf: ({ target, value }) => [`${target?.start} ${value}`],
    claimOf: ({ target, value }, text) => ({
      group: text.slice(target?.start, target?.end).toUpperCase(),
      label: value,
    }),

    examples({ tagged, rows, targets }, shape, labelOf) {
      labelOf("fits");
      const answers = new Map(rows.map(({ target, value }) => [target?.start, value]));
      return choicesIn(tagged, targets).flatMap((choice) => {
        const answer = choice.options.findIndex(({ value }) => value === answers.get(choice.target.start));
        return answer < 0 || choice.options.length < 2 ? [] : { ...pose(tagged.note.text, choice, shape), answer };
      });
    },

    async read(tagged, encoder, targets) {
      const rows: Finding[] = [];
      for (const choice of choicesIn(tagged, targets)) {
        const { inputs, options } = pose(tagged.note.text, choice, encoder);
        const logits: number[] = [];
        for (const input of inputs) logits.push(...(await encoder.run(input)).map(([logit]) => logit));
        const scores = options.map(([start, end]) => mean(logits.slice(start, end)));
        const best = choice.options[scores.indexOf(Math.max(...scores))] ?? { value: null };
        rows.push({ ...best, spans: [choice.target], target: choice.target, source: "encoder" });
      }
      return rows;
    },
  };
}
