import { describe, expect, it } from "vitest";
import { loadOntology } from "../../src/indexing/manage/load-ontology.js";
import { embedOntology } from "../../src/indexing/manage/semantic-search.js";
import { chooseEmbeddingModel } from "../../src/models/embedding/choose-embedding-model.js";
import { chartsift } from "../cli/chartsift.js";
import { descriptor, mesh } from "../ontology/releases.js";
import { writeFiles } from "../write-files.js";

// Downloads the default model (23 MB) once.
describe.skipIf(!process.env.CHARTSIFT_TEST_EMBEDDINGS)("all-MiniLM-L6-v2", () => {
  it("finds concepts that share no word with the query", async () => {
    const names = ["Kidney", "Heart", "Femur", "Retina", "Lung"];
    const at = writeFiles(mesh(...names.map((name, number) => descriptor(number, name, ["A01"]))));
    await loadOntology([at("desc2099.xml")], { index: at("index") });
    await embedOntology({ index: at("index"), groups: ["anatomy"] });
    const nearest = (query) =>
      JSON.parse(
        chartsift("ontology", "search", query, "--semantic", "--json", "--limit=1", "--index", at("index")).stdout,
      );
    expect(["renal", "thigh bone", "pulmonary"].map((query) => nearest(query).name)).toEqual([
      "Kidney",
      "Femur",
      "Lung",
    ]);
  });

  it("gives a query the same vector in any company, and takes text past its window", async () => {
    const model = await chooseEmbeddingModel({});
    const [alone] = await model.embed(["rash"], "query");
    const [long, , together] = await model.embed(["warfarin ".repeat(900), "fever", "rash"], "query");
    expect(together).toEqual(alone);
    expect(long).toHaveLength(384);
  });
});
