import { parseJson } from "../../../platform/parse-json.js";
import { CUT_SHORT, cutShort, type ReleaseFile, readWhole } from "../../files/release-file.js";
import type { OboDocument, OboTerm } from "./obo-term.js";

interface Meta {
  version?: string;
  deprecated?: boolean;
  synonyms?: { pred: string; val: string; synonymType?: string }[];
  basicPropertyValues?: { pred: string; val: string }[];
}

interface Graph {
  id?: string;
  meta?: Meta;
  nodes?: { id: string; lbl?: string; type?: string; meta?: Meta }[];
  edges?: { sub: string; pred: string; obj: string }[];
}

/** "http://purl.obolibrary.org/obo/HP_0000118" is "HP:0000118". */
const shortId = (address: string) => address.replace(/^https?:.*\/([^/_]+)_/, "$1:");

export async function readOboGraphs(file: ReleaseFile): Promise<OboDocument> {
  const graphs = await parseGraphs(file);
  const terms = new Map<string, OboTerm>();
  for (const { id, lbl = "", type, meta = {} } of graphs.flatMap(({ nodes = [] }) => nodes)) {
    if (type !== "CLASS") continue;
    const idsUnder = (property: RegExp) =>
      (meta.basicPropertyValues ?? []).filter(({ pred }) => property.test(pred)).map(({ val }) => shortId(val));
    terms.set(id, {
      id: shortId(id),
      name: lbl,
      synonyms: (meta.synonyms ?? []).map(({ pred, val, synonymType }) => ({
        text: val,
        scope: pred.replace(/^has|Synonym$/g, "").toUpperCase(),
        type: synonymType,
      })),
      parents: [],
      alternativeIds: idsUnder(/#hasAlternativeId$/),
      isObsolete: meta.deprecated === true,
      successors: idsUnder(/(IAO_0100001|#consider)$/),
    });
  }
  for (const { sub, pred, obj } of graphs.flatMap(({ edges = [] }) => edges)) {
    if (pred === "is_a") terms.get(sub)?.parents.push(shortId(obj));
  }
  return { ontology: graphs[0]?.id, version: graphs[0]?.meta?.version, terms: [...terms.values()] };
}

async function parseGraphs(file: ReleaseFile): Promise<Graph[]> {
  const fault = "it is not valid OBO Graphs JSON";
  const { graphs } = parseJson(await readWhole(file), file.path, `${fault}. ${CUT_SHORT}`) as { graphs?: unknown };
  if (!Array.isArray(graphs)) throw cutShort(file, fault);
  return graphs;
}
