import { englishText } from "../../../mapper/mention.js";
import type { Span } from "../../../text/span.js";
import type { Chart, ChartNote } from "../chart.js";

/** More notes than this add no certainty about age or sex, only time. */
const NOTES_COMPARED = 3;

/** What the newest notes that say anything say. Several rules may ask, so a chart is searched once. */
export function statedInNotes<Stated extends Span>(find: (text: string) => Stated | undefined) {
  // A chart's rules run together. In a WeakMap, every chart's notes would outlive the quick collections.
  let last: { notes: ChartNote[]; found: (Stated & ChartNote)[] } | undefined;
  return (chart: Chart) => {
    if (last?.notes === chart.notes) return last.found;
    const found: (Stated & ChartNote)[] = [];
    for (let at = chart.notes.length - 1; at >= 0 && found.length < NOTES_COMPARED; at--) {
      const stated = chart.notes[at].isRow ? undefined : find(englishText(chart.notes[at].tagged));
      if (stated) found.unshift({ ...chart.notes[at], ...stated });
    }
    last = { notes: chart.notes, found };
    return found;
  };
}

export const quotes = (found: readonly (Span & ChartNote)[]) =>
  found.map(({ note, start, end }) => ({ note, start, end }));
