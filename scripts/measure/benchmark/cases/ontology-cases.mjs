import { startLibraryCall } from "../time-case.mjs";
import { copied, MEGABYTES, tag } from "./note-cases.mjs";

/** Ten times the usual size has about as many names as MeSH. */
const CONCEPTS = { unit: "concepts", usual: 8000 };
/** A tenth of a generated release lies below this made-up concept. */
const BROAD_CONCEPT = "UMLS:C5000010";

const load = (name, kind) => ({
  ...CONCEPTS,
  name: `ontology load, ${name}`,
  command: "ontology load",
  library: "loadOntology",
  prepare: async ({ inputs, amount, out }) => ({ args: [await inputs.release(kind, amount)], index: out }),
});

const query = (name, library, ...args) => ({
  ...CONCEPTS,
  name: `ontology ${name}`,
  command: `ontology ${name.split(",")[0]}`,
  library: (_, options) => [library, ...args, options],
  prepare: async ({ inputs, amount }) => ({ args, index: await inputs.index(amount) }),
});

const embedding = (embeddingUrl) => ({ embeddingModel: "mock", embeddingUrl });
const TERMS = { unit: "terms", usual: 200, reply: "" };

/** An index whose only anatomy is a table of so many terms. */
async function termIndex({ inputs, amount, out }) {
  const rows = Array.from({ length: amount }, (_, at) => ({ term: `synthetic part ${at}`, group: "anatomy" }));
  const table = await inputs.written(`terms-${amount}`, rows, "csv");
  return copied(await inputs.madeBy(`terms-${amount}`, (index) => ["loadOntology", [table], { index }]), out);
}

export const ontologyCases = [
  { ...load("UMLS", "umls"), small: 100 },
  { ...load("UMLS names", "names"), library: undefined },
  {
    ...CONCEPTS,
    name: "bare insert of UMLS names",
    script: "bare-insert.mjs",
    prepare: async ({ inputs, amount, out }) => ({ args: [await inputs.release("names", amount), out] }),
  },
  { ...load("SNOMED CT", "snomed"), library: undefined },
  {
    ...tag,
    ...CONCEPTS,
    name: "tag one note, by the index's size",
    prepare: async ({ inputs, amount }) => ({
      args: [await inputs.notes(MEGABYTES.small)],
      index: await inputs.index(amount),
    }),
  },
  query("info", "ontologyInfo"),
  query("search", "searchOntology", "heart failure"),
  { ...query("search, misspelt", "searchOntology", "hart failyre"), library: undefined },
  query("descendants", "listDescendants", BROAD_CONCEPT),
  {
    ...query("remove", "removeSource", "UMLS"),
    prepare: async ({ inputs, amount, out }) => ({ args: ["UMLS"], index: copied(await inputs.index(amount), out) }),
  },
  {
    ...query("embed", "embedOntology"),
    ...TERMS,
    prepare: async (context) => ({ index: await termIndex(context), groups: ["anatomy"], ...embedding(context.url) }),
  },
  {
    ...query("search, semantic", "searchSemantic", "part"),
    ...TERMS,
    async prepare(context) {
      const options = { index: await termIndex(context), ...embedding(context.url) };
      await startLibraryCall("embedOntology", { ...options, groups: ["anatomy"] }).ended;
      return { args: ["part"], semantic: true, ...options };
    },
  },
];
