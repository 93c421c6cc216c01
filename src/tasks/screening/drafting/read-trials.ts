import { basename } from "node:path";
import { z } from "zod";
import { createXmlParser } from "../../../platform/create-xml-parser.js";
import { UnreadableError } from "../../../platform/errors.js";
import { parseJson } from "../../../platform/json.js";

export interface Trial {
  name: string;
  title?: string;
  criteria: string;
  /** The registry's own fields, as it words them: "18 Years", "FEMALE". */
  minimumAge?: string;
  maximumAge?: string;
  sex?: string;
}

const field = z.string().optional();
const STUDY = z.object({
  protocolSection: z.object({
    identificationModule: z.object({ nctId: field, briefTitle: field }).optional(),
    eligibilityModule: z
      .object({ eligibilityCriteria: field, minimumAge: field, maximumAge: field, sex: field })
      .optional(),
  }),
});
const STUDIES = z.union([
  z.array(STUDY),
  z.object({ studies: z.array(STUDY) }).transform(({ studies }) => studies),
  STUDY.transform((study) => [study]),
]);

const XML_FIELDS: Record<string, keyof Trial> = {
  "id_info/nct_id": "name",
  "clinical_study/brief_title": "title",
  "criteria/textblock": "criteria",
  "eligibility/minimum_age": "minimumAge",
  "eligibility/maximum_age": "maximumAge",
  "eligibility/gender": "sex",
};

function fromJson(text: string, file: string, name: string): Trial[] {
  const studies = STUDIES.safeParse(parseJson(text, file)).data;
  if (!studies?.length) throw new UnreadableError(file, "the JSON holds no ClinicalTrials.gov study (API version 2)");
  return studies.map(({ protocolSection: { identificationModule: about, eligibilityModule } }) => {
    const { eligibilityCriteria: criteria = "", ...fields } = eligibilityModule ?? {};
    return { name: about?.nctId ?? name, title: about?.briefTitle, criteria, ...fields };
  });
}

function fromXml(text: string, file: string, name: string): Trial[] {
  const studies: Partial<Trial>[] = [];
  const parser = createXmlParser(file, {
    open(tag) {
      if (tag === "clinical_study") studies.push({});
    },
    text(content, path) {
      const [study, key] = [studies.at(-1), XML_FIELDS[path.slice(-2).join("/")]];
      if (study && key) study[key] = (study[key] ?? "") + content;
    },
  });
  parser.write(text).close();
  if (studies.length === 0) throw new UnreadableError(file, "the XML holds no ClinicalTrials.gov clinical_study");
  return studies.map((study) => ({ name, criteria: "", ...study }));
}

/** The trials in pasted criteria, or in ClinicalTrials.gov's JSON or legacy XML. `file` names the text's source. */
export function readTrials(text: string, file: string): Trial[] {
  const name = basename(file).replace(/(?<=.)\..*/, "");
  const content = text.trim();
  if (/^(?:\{\\rtf|<!doctype html|<html)/i.test(content))
    throw new UnreadableError(file, "this is rich text or a web page; save or paste the criteria as plain text");
  if (/^(?:\{|\[\s*[{\]])/.test(content)) return fromJson(content, file, name);
  if (/^<[?!a-z]/i.test(content)) return fromXml(content, file, name);
  return [{ name, criteria: text.replace(/^\ufeff/, "") }];
}
