import { describe, expect, it } from "vitest";
import { sheetRow, workbook } from "../../input/export-files.js";
import { descriptor, descriptorId, mesh, openReleases } from "../releases.js";

const release = mesh(descriptor(1, "Examplol", ["D02"], { synonyms: ["Today"] }));
const withTable = (csv) => openReleases({ ...release, "ours.csv": csv }, { paths: ["desc2099.xml", "ours.csv"] });

describe("a user's table of terms", () => {
  it("adds terms to concepts given by name, synonym or code", async () => {
    const { termsOf, concept, store } = await withTable(
      `Our shorthand\n\nTerm;Concept;Kind\ncoronary;Myocardial Infarction;\nAMI;heart attack;Abbreviation\nexol;${descriptorId(1)};\n`,
    );
    expect(termsOf("STARTER:myocardial-infarction").slice(-2)).toEqual(["coronary", "AMI"]);
    expect(concept("STARTER:myocardial-infarction").codes).toEqual(["STARTER:myocardial-infarction"]);
    expect([...store.terms()].at(-1)).toMatchObject({
      text: "exol",
      curated: true,
      row: store.rowOf(concept(descriptorId(1))),
    });
  });

  it("may be a workbook, with no-break spaces", async () => {
    const book = await workbook({
      Terms: sheetRow("Term", "Concept") + sheetRow("coronary", "myocardial\u00a0infarction"),
    });
    const { termsOf } = await openReleases({ "ours.xlsx": book }, { paths: ["ours.xlsx"] });
    expect(termsOf("STARTER:myocardial-infarction")).toContain("coronary");
  });

  it("is refused if codes have been rounded, which would merge their concepts", async () => {
    await expect(withTable("term,code,group\na,1.2E+17,drug\nb,1.2E+17,drug")).rejects.toThrow(
      "line 2: a spreadsheet has rounded",
    );
  });

  it("defines new concepts, which join the sets of their parents", async () => {
    const { set, concept } = await withTable(
      "id,name,synonyms,group,parents\nOURS:2,newstatin XR,,drug,newstatin\nOURS:1,newstatin,NS-101|Newcor,drug,statin\n",
    );
    expect(set("statin")).toEqual(["atorvastatin", "newstatin", "newstatin XR", "statin"]);
    expect(set("Newcor")).toEqual(["newstatin", "newstatin XR"]);
    expect(concept("OURS:1").group).toBe("drug");
  });

  it("suppresses a term everywhere, or for one concept", async () => {
    const { termsOf } = await withTable("term,concept,action\ntoday,,suppress\nMI,mitral insufficiency,suppress\n");
    expect(termsOf(descriptorId(1))).toEqual(["Examplol"]);
    expect(termsOf("STARTER:mitral-insufficiency")).toEqual(["mitral insufficiency"]);
    expect(termsOf("STARTER:myocardial-infarction")).toContain("MI");
  });

  it.each([
    [
      "term,concept\ncoronary,myocardal infarction\n",
      /ours.csv: No concept is named.*Did you mean "myocardial infarction"/,
    ],
    ["term,concept\ncoronary,MI\n", /could mean/],
    ["term,concept\nexol,D999002\n", /not in the index. The nearest: MESH:D999001/],
    ["term,group,parents\nnewstatin,drug,statn\n", /No concept is named "statn"/],
    ["term\nwidget\n", /give its row a group/],
    ["term,group\nwidget,gadget\n", /line 2: the group is "gadget"/],
    ["term,concept\n,statin\n", /line 2: the row has no term/],
    ["a,b\n1,2\n", /no term column/],
  ])("refuses %j", async (csv, message) => {
    await expect(withTable(csv)).rejects.toThrow(message);
  });
});
