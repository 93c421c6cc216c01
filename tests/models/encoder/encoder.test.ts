import { describe, expect, it } from "vitest";
import { openEncoder } from "../../../src/models/encoder/open-encoder.js";
import { writeFiles } from "../../write-files.js";
import { letterPieces, TOKENS } from "./letter-pieces.js";

describe("word pieces", () => {
  it("gives each word its place in the text and its first piece", () => {
    const text = "😀 The ab, 5 mg";
    const { ids, words } = letterPieces().split(text);
    expect(ids.map((id) => TOKENS[id])).toEqual(["[UNK]", "the", "a", "##b", ",", "5", "mg"]);
    expect(words.map(({ start, end, piece }) => `${text.slice(start, end)}@${piece}`).join(" ")).toBe(
      "😀@0 The@1 ab@2 ,@4 5@5 mg@6",
    );
  });

  it("keeps a special token in a note as text", () => {
    const pieces = letterPieces();
    expect(pieces.split("a [SEP] b").ids).not.toContain(pieces.closing);
  });

  it("skips a word that has no piece", () => {
    expect(
      letterPieces()
        .split("a \u200b b")
        .words.map(({ start }) => start),
    ).toEqual([0, 4]);
  });
});

describe("opening an encoder", () => {
  const settings = { formatVersion: 1, task: "entities", labels: ["O"], window: 256 };
  it.each([
    [{ other: "" }, "needs `model`, a folder"],
    [{ "chartsift.json": "{" }, "is damaged"],
    [{ "chartsift.json": JSON.stringify({ ...settings, formatVersion: 2 }) }, "a later Chartsift"],
    [{ "chartsift.json": JSON.stringify({ ...settings, task: "codes" }) }, 'trained for "codes", not "entities"'],
    [{ "chartsift.json": JSON.stringify(settings) }, "tokenizer.json"],
  ])("refuses %j", async (files, message) => {
    await expect(openEncoder(writeFiles(files)(), { task: "entities" })).rejects.toThrow(message);
  });
});
