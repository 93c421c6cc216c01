import { openWordPieces } from "../../../src/models/encoder/word-pieces.js";
import { importOnnxRuntime } from "../../../src/models/onnx-runtime.js";
import { writeFiles } from "../../write-files.js";

const runtime = await importOnnxRuntime("A test");
const letters = [..."abcdefghijklmnopqrstuvwxyz0123456789.,:[]"];

export const TOKENS = ["[UNK]", "[CLS]", "[SEP]", "the", "mg", ...letters, ...letters.map((letter) => `##${letter}`)];

/** A WordPiece tokenizer that spells nearly every word letter by letter. */
export function letterPieces() {
  const tokenizer = {
    added_tokens: ["[CLS]", "[SEP]"].map((content) => ({ id: TOKENS.indexOf(content), content, special: true })),
    normalizer: { type: "BertNormalizer", lowercase: true, clean_text: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
    decoder: null,
    model: {
      type: "WordPiece",
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      vocab: Object.fromEntries(TOKENS.map((token, id) => [token, id])),
    },
  };
  return openWordPieces(runtime, writeFiles({ "tokenizer.json": JSON.stringify(tokenizer) })());
}
