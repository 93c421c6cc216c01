export const hasHnswlib = await import("hnswlib-node").then(
  () => true,
  () => false,
);

/** Counts pairs of letters, so that like spellings lie near each other. It needs no download and knows no medicine. */
export function letterVector(text: string, dimensions = 48): number[] {
  const vector = new Array(dimensions).fill(0);
  const padded = ` ${text.toLowerCase()} `;
  for (let at = 1; at < padded.length; at++) {
    vector[(Math.imul(padded.charCodeAt(at - 1) * 131 + padded.charCodeAt(at), 0x9e3779b1) >>> 8) % dimensions]++;
  }
  return vector;
}

export function letterModel(name = "letters") {
  const seen: string[] = [];
  const embed = async (texts: readonly string[]) => {
    seen.push(...texts);
    return texts.map((text) => letterVector(text));
  };
  return { name, seen, embed };
}
