import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { changeIndex, loadOntology, removeSource } from "../../src/indexing/manage/load-ontology.js";
import { listDescendants, ontologyInfo, searchOntology } from "../../src/indexing/manage/query-ontology.js";
import { openIndex } from "../../src/indexing/open-index.js";
import { packagePath } from "../../src/platform/paths.js";
import { atom, descriptor, mesh, sctid, snomed } from "../ontology/releases.js";
import { writeFiles } from "../write-files.js";

const FILES = {
  ...snomed([
    [1, "Cholecystectomy (procedure)"],
    [2, "Azure toe (disorder)"],
  ]),
  ...mesh(descriptor(1, "Examplol", ["D02"])),
  "newer/desc2100.xml": mesh(descriptor(2, "Otherol", ["D02"]))["desc2099.xml"],
  "cut/MRCONSO.RRF": atom(1, "Toe") + atom(2, "Cut").slice(0, 30),
  "index/vectors/kept": "vectors",
};

const filesIn = (folder) => readdirSync(folder, { recursive: true }).sort();
const namesIn = async (index) => (await ontologyInfo({ index })).sources.map(({ name }) => name);

describe("loading", () => {
  it("adds sources up, replaces one loaded again, removes one, and leaves the vectors", async () => {
    const at = writeFiles(FILES);
    const index = at("index");
    const fractions = [];
    const first = await loadOntology([at("desc2099.xml")], {
      index,
      onProgress: ({ fraction }) => fractions.push(fraction),
    });
    expect(fractions).toEqual(fractions.toSorted());
    expect(fractions.length).toBeGreaterThan(1);
    await loadOntology([at("Edition")], { index });
    const { replaced, manifest, hasStaleVectors } = await loadOntology([at("newer")], { index });
    expect(replaced.map(({ version }) => version)).toEqual(["2099"]);
    expect([hasStaleVectors, readFileSync(at("index/vectors/kept"), "utf8")]).toEqual([true, "vectors"]);
    expect(manifest.fingerprint).not.toBe(first.manifest.fingerprint);
    expect(filesIn(at("index/cache"))).toHaveLength(2);

    const opened = await openIndex(index);
    const { mentions } = opened.mapper.tag({
      id: "1",
      patient: "1",
      text: "Azure toe, s/p CCY, on otherol and examplol.",
    });
    expect(mentions.map(({ concept }) => concept.id)).toEqual([
      `SNOMED:${sctid(2)}`,
      `SNOMED:${sctid(1)}`,
      "MESH:D999002",
    ]);
    opened.close();
    expect((await searchOntology("toe azure", { index }))[0].name).toBe("Azure toe");
    expect((await searchOntology("otherool", { index }))[0].name).toBe("Otherol");
    expect((await listDescendants(sctid(1), { index })).map(({ name }) => name)).toContain(
      "laparoscopic cholecystectomy",
    );

    await removeSource("mesh", { index });
    expect(await namesIn(index)).toEqual(["SNOMED CT"]);
    await expect(removeSource("UMLS", { index })).rejects.toThrow(/It has: SNOMED CT/);
  });

  it("leaves the index whole after a cut file, a full disk, a rival load or a kill", async () => {
    const at = writeFiles(FILES);
    const index = at("index");
    await loadOntology([at("desc2099.xml")], { index });
    const before = filesIn(index);
    await expect(loadOntology([at("Edition"), at("cut")], { index })).rejects.toThrow(/cut short/);
    const fillDisk = () => {
      throw Object.assign(new Error("database or disk is full"), { code: "SQLITE_FULL" });
    };
    await expect(loadOntology([at("Edition")], { index, onProgress: fillDisk })).rejects.toThrow(/disk may be full/);
    await expect(changeIndex(index, () => loadOntology([at("Edition")], { index }))).rejects.toThrow(/Another load/);
    expect(filesIn(index)).toEqual(before);

    const script = `const { loadOntology } = await import(process.argv[1]);
      const onProgress = ({ stage }) => stage === "lexicon" && process.kill(process.pid, "SIGKILL");
      await loadOntology([process.argv[2]], { index: process.argv[3], onProgress });`;
    const job = packagePath("dist/indexing/manage/load-ontology.js");
    const child = spawn(process.execPath, ["--input-type=module", "-e", script, job, at("Edition"), index]);
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
    expect(await namesIn(index)).toEqual(["MeSH"]);
    await loadOntology([at("newer")], { index });
    expect(filesIn(index)).toHaveLength(before.length);
  });

  it("refuses a named folder without an index, another format, and an unknown group", async () => {
    const at = writeFiles({ "later/manifest.json": '{"format":99,"sources":[]}', "run/manifest.json": "{}" });
    await expect(openIndex(at("none"))).rejects.toThrow(/holds no ontology index/);
    await expect(openIndex(at("later"))).rejects.toThrow(/has format 99/);
    await expect(loadOntology([at()], { index: at("run") })).rejects.toThrow(/not the manifest/);
    await expect(loadOntology([at()], { index: at("new"), groups: ["drugs"] })).rejects.toThrow(/no group "drugs"/);
  });

  it("serves an edit of the starter vocabulary at once, with or without an index", () => {
    const at = writeFiles({ ...FILES, "note.txt": "Has zorbosis.", "ontology/disorder/small.tsv": "name\nasthma\n" });
    for (const part of ["dist", "package.json", "ontology/rules", "ontology/lab"])
      cpSync(packagePath(part), at(part), { recursive: true });
    symlinkSync(packagePath("node_modules"), at("node_modules"));
    const run = (...words) =>
      spawnSync(process.execPath, ["dist/cli/main.js", ...words], { cwd: at(), encoding: "utf8" });
    expect(run("ontology", "load", "desc2099.xml", "--index", "built").stdout).toMatch(/MeSH +2099 +1 /);
    expect(run("ontology", "descendants", "zorbosis", "--index", "built").status).toBe(2);
    appendFileSync(at("ontology/disorder/small.tsv"), "zorbosis\n");
    for (const index of [[], ["--index", "built"]])
      expect(run("tag", "note.txt", ...index).stdout).toContain("STARTER:zorbosis");
  });
});
