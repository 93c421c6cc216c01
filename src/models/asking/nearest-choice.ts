const SHORTEST_RUN = 5;

const fold = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, " ")
    .trim();

function longestSharedRun(a: string, b: string): number {
  let longest = 0;
  for (let start = 0; start + longest < a.length; start++) {
    while (start + longest < a.length && b.includes(a.slice(start, start + longest + 1))) longest++;
  }
  return longest;
}

/** Whether a reply is only the start of a name: it stops inside a word, or before the names part ("right" of "right atrium" and "right arm"). */
export function isStartOfChoice(reply: string, choices: readonly (readonly string[])[]): boolean {
  const said = fold(reply);
  const rests = choices
    .map((names) => names.map(fold).flatMap((name) => (name.startsWith(said) ? name.slice(said.length) : [])))
    .filter((each) => each.length > 0);
  if (!said || rests.flat().some((rest) => /^(?:e?s)?$/.test(rest))) return false;
  return rests.length > 1 || rests.some((each) => each.every((rest) => !rest.startsWith(" ")));
}

/**
 * The choice that shares the longest run of characters with a reply, or undefined under five characters, unless the
 * reply is that choice. In a tie the shortest wins, as the reply holds more of it. Choices may have several names.
 */
export function nearestChoice<Choice>(
  reply: string,
  choices: readonly Choice[],
  namesOf: (choice: Choice) => readonly string[] = (choice) => [String(choice)],
): Choice | undefined {
  const said = fold(reply);
  const [best] = choices
    .flatMap((choice) => namesOf(choice).map((name) => ({ choice, name: fold(name) })))
    .map((each) => ({ ...each, run: longestSharedRun(each.name, said) }))
    .filter(({ name, run }) => run >= SHORTEST_RUN || name === said)
    .sort((a, b) => b.run - a.run || a.name.length - b.name.length);
  return best?.choice;
}
