import type { Row } from "../engine/task.js";
import { drugRow, relationRow } from "../tasks/drugs/relation-encoding.js";
import type { Annotations, Corpus } from "../tasks/drugs/scoring/corpus.js";

/** A corpus's or a run's drugs and relations as rows, with Chartsift's names for their types. */
export function rowsOfAnnotations({ entities, links }: Annotations, typeNames?: Corpus["typeNames"]): Row[] {
  const ownName = (type: string) =>
    !typeNames || typeNames[type] === type ? type : Object.keys(typeNames).find((own) => typeNames[own] === type);
  return [
    ...entities.filter(({ type }) => type === "Drug").map(drugRow),
    ...links.flatMap((link) => {
      const type = ownName(link.type);
      return type ? relationRow({ ...link, type }) : [];
    }),
  ];
}
