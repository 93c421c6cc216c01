import { dateBounds } from "../dates/date-bounds.js";
import { listAt, textAt } from "../formats/fhir/fields.js";
import { patientIdIn } from "../formats/fhir/read-resources.js";
import type { RowPlace } from "../note.js";
import { type Person, readSex } from "./person.js";

export function fhirPerson(resource: Record<string, unknown>, place: RowPlace): Person[] {
  if (resource.resourceType !== "Patient") return [];
  const [born, died] = [textAt(resource, "birthDate"), textAt(resource, "deceasedDateTime")];
  const [birth, death] = [dateBounds(born ?? ""), dateBounds(died ?? "")];
  const birthSex = listAt(resource, "extension").find((extension) => textAt(extension, "url")?.endsWith("birthsex"));
  const otherIds = [
    ...listAt(resource, "identifier").map((identifier) => textAt(identifier, "value")),
    ...listAt(resource, "link").map((link) => patientIdIn(textAt(link, "other", "reference"))),
  ];
  const isFaulty = (born && !birth) || (died && !death);
  return [
    {
      birth: birth && { ...place, ...birth },
      // A criterion may mean either of the two, so where they differ it is left to the notes.
      sex: readSex(place, textAt(resource, "gender"), textAt(birthSex, "valueCode")),
      death: death || resource.deceasedBoolean === true ? { ...place, ...death } : undefined,
      otherIds: otherIds.filter((id) => id !== undefined),
      fault: isFaulty ? { ...place, reason: "birthDate or deceasedDateTime is no FHIR date" } : undefined,
    },
  ];
}
