export const STARS = "*".repeat(100);

export function n2c2Xml(records: string[], labels: Record<string, string> = {}): string {
  const tags = Object.entries(labels).map(([criterion, label]) => `<${criterion} met="${label}" />`);
  return `<?xml version="1.0" encoding="UTF-8" ?>
<PatientMatching>
<TEXT><![CDATA[${records.map((record) => record + STARS).join("")}\n]]></TEXT>
<TAGS>${tags.join("\n")}</TAGS>
</PatientMatching>`;
}
