// Texts recur, which is fair since no result is cached by note or sentence.
import { seededRandom } from "../../../../dist/evaluation/compare/seeded-random.js";
import { isoFromDay } from "../../../../dist/text/day.js";

const PATIENT_SIZE = 15_000;
const FIRST_DAY = 18_000;

/** The texts in turn, each a patient of its own. */
export function* drawNotes(texts, megabytes) {
  for (let number = 0, room = Math.round(megabytes * 1e6); room > 0; number++) {
    const text = texts[number % texts.length].slice(0, room);
    room -= text.length;
    yield { id: `${number}`, patient: `P${number}`, date: isoFromDay(FIRST_DAY + (number % 2000)), text };
  }
}

/** The notes come in rounds, each patient's first and then each one's second, as in an export sorted by date. */
export function* drawPatients(texts, count) {
  const random = seededRandom("patients");
  const room = new Array(count).fill(PATIENT_SIZE);
  for (let round = 0; room.some(Boolean); round++) {
    for (let patient = 0; patient < count; patient++) {
      if (room[patient] === 0) continue;
      const text = texts[Math.floor(random() * texts.length)].slice(0, room[patient]);
      room[patient] -= text.length;
      const date = isoFromDay(FIRST_DAY + Math.floor((round + random()) * 60));
      yield { id: `${patient}-${round}`, patient: `P${patient}`, date, text };
    }
  }
}
