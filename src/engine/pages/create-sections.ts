import type { Html } from "./html.js";

const MOST_SECTIONS = 200;
const MOST_CHARACTERS = 3_000_000;

/** The sections of a report, until it is as large as a browser bears. The rest are counted, and never drawn. */
export function createSections() {
  let characters = 0;
  const sections = {
    shown: [] as Html[],
    unshown: 0,
    add(draw: () => Html): void {
      if (sections.shown.length === MOST_SECTIONS || characters > MOST_CHARACTERS) {
        sections.unshown++;
        return;
      }
      const section = draw();
      sections.shown.push(section);
      characters += section.markup.length;
    },
  };
  return sections;
}
