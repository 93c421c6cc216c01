import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { downloadOntology } from "../../src/indexing/manage/download-ontology.js";
import { ontologyInfo } from "../../src/indexing/manage/query-ontology.js";
import { serve } from "../models/serve.js";
import { descriptor, descriptorId, mesh, supplement } from "../ontology/releases.js";
import { writeFiles } from "../write-files.js";

const publisher = (files) => serve(({ url }) => (files[url] ? { body: files[url] } : { status: 404 }));

it("shows the terms, falls back to last year's MeSH, and loads it", async () => {
  const year = new Date().getFullYear() - 1;
  const { origin } = await publisher({
    [`/desc${year}.gz`]: gzipSync(mesh(descriptor(1, "Examplol", ["D02"]))["desc2099.xml"]),
    [`/supp${year}.gz`]: gzipSync(supplement("C999001", "otherol", 1, 1)),
  });
  const at = writeFiles();
  const words = [
    "ontology",
    "download",
    "mesh",
    "--mirror",
    `${origin}/`,
    "--out",
    at("files"),
    "--index",
    at("index"),
  ];
  const run = (...given) => promisify(execFile)(process.execPath, ["dist/cli/main.js", ...given]);
  expect((await run(...words)).stderr).toMatch(/National Library of Medicine. Terms: https/);
  expect((await ontologyInfo({ index: at("index") })).sources).toHaveLength(1);
  const found = await run("ontology", "descendants", `MESH:${descriptorId(1)}`, "--index", at("index"));
  expect(found.stdout).toMatch(/Examplol.*otherol|otherol.*Examplol/s);
});

it.each([
  ["rxnorm", "RxNorm_full_prescribe_current.zip"],
  ["doid", "doid.obo"],
  ["hpo", "hp.obo"],
  ["mondo", "mondo.obo"],
])("fetches %s", async (name, file) => {
  const at = writeFiles();
  const { origin } = await publisher({ [`/${file}`]: "content" });
  expect(await downloadOntology(name, { mirror: origin, out: at() })).toEqual([at(file)]);
});

it("keeps nothing of a download that fails, and refuses an unknown name", async () => {
  const at = writeFiles();
  const options = { mirror: (await publisher({})).origin, out: at() };
  await expect(downloadOntology("hpo", options)).rejects.toThrow("hp.obo: HTTP 404");
  expect(readdirSync(at())).toEqual([]);
  await expect(downloadOntology("umls", options)).rejects.toThrow("Choose from: rxnorm, mesh");
});
