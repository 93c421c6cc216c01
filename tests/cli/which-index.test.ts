import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, renameSync } from "node:fs";
import { resolve } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { writeFiles } from "../write-files.js";

function setUp() {
  const at = writeFiles({
    "site/terms.csv": "term,concept\nticker trouble,myocardial infarction\n",
    "site/criteria.txt": "Exclusion criteria:\nMyocardial infarction\n",
    "notes.csv": "patient,date,text\n1,2025-06-01,He has a history of ticker trouble.\n",
    "far/away/.keep": "",
  });
  const from =
    (folder) =>
    (...words) =>
      spawnSync(process.execPath, [resolve("dist/cli/main.js"), ...words], { cwd: at(folder), encoding: "utf8" });
  const [atSite, elsewhere] = [from("site"), from("far/away")];
  atSite("ontology", "load", "terms.csv");
  atSite("protocol", "draft", "criteria.txt", "--out", "trial.yaml");
  const screen = (input, protocol, ...words) =>
    elsewhere("screen", at(input), "--protocol", protocol, "--out", "out", ...words);
  const usesTerms = () => readFileSync(at("far/away/out/manifest.json"), "utf8").includes("terms.csv");
  return { at, atSite, screen, usesTerms };
}

test("a protocol finds the index beside it, and is refused without the sources that it was drafted with", () => {
  const { at, screen } = setUp();
  copyFileSync(at("site/trial.yaml"), at("far/away/trial.yaml"));
  expect(screen("notes.csv", "trial.yaml")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("made with terms.csv"),
  });
  expect(screen("notes.csv", at("site/trial.yaml"))).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("using the index"),
  });
  expect(readFileSync(at("far/away/out/verdicts.jsonl"), "utf8")).toContain('"verdict":"met"');
  expect(screen("notes.csv", "n2c2-2018")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("results in out"),
  });
});

test("a corpus is screened with the index that it was made with, or with the one that is named", () => {
  const { at, atSite, screen, usesTerms } = setUp();
  atSite("corpus", "add", at("notes.csv"), "--corpus", at("corpus"));
  expect([screen("corpus", "n2c2-2018").status, usesTerms()]).toEqual([0, true]);
  renameSync(at("site/index"), at("site/moved"));
  expect(screen("corpus", "n2c2-2018")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("made with terms.csv"),
  });
  expect([screen("corpus", "n2c2-2018", "--index", "starter").status, usesTerms()]).toEqual([0, false]);
});

test("a corpus that does not record its sources is screened with the index beside it", () => {
  const { at, atSite, screen, usesTerms } = setUp();
  atSite("corpus", "add", at("notes.csv"), "--corpus", "corpus");
  new Database(at("site/corpus/corpus.sqlite")).exec("DELETE FROM made_with").close();
  expect([screen("site/corpus", "n2c2-2018").status, usesTerms()]).toEqual([0, true]);
});
