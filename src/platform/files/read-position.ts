const readers = new Set<{ path: string; position(): number }>();

/** Lets `readPosition` see how many of a file's bytes a reader has been through, until the result is called. */
export function trackPosition(path: string, position: () => number): () => void {
  const reader = { path, position };
  readers.add(reader);
  return () => readers.delete(reader);
}

/** How far a file has been read, by the hindmost of its readers, since one may look ahead. Infinite if none is open. */
export function readPosition(path: string): number {
  let least = Number.POSITIVE_INFINITY;
  for (const reader of readers) if (reader.path === path) least = Math.min(least, reader.position());
  return least;
}
