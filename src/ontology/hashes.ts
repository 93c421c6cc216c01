const SEED = 0x811c9dc5;
const PRIME = 0x01000193;
const [E, I, S, Y] = [..."eisy"].map((letter) => letter.charCodeAt(0));
const APOSTROPHE = 39;
const UNSEEN = 0xffff;

// A character without case or accent; 0 for one that only parts words.
const folded = new Uint16Array(0x10000).fill(UNSEEN);

function foldAt(text: string, at: number): number {
  if (at >= text.length) return 0;
  const code = text.charCodeAt(at);
  if (folded[code] === UNSEEN) {
    const character = text[at].replace("’", "'");
    folded[code] = /[\p{L}\p{N}+']/u.test(character) ? character.normalize("NFKD").toLowerCase().charCodeAt(0) : 0;
  }
  return folded[code];
}

/**
 * Equal for names that differ only in case, accents, spacing, punctuation, possessives or plurals.
 * Stored indexes hold these hashes, so any change here is a change of format.
 */
export function nameHash(text: string, seed = SEED): number {
  let hash = seed;
  let letters = 0;
  for (let at = 0; at < text.length; at++) {
    let code = foldAt(text, at);
    if (code === 0) letters = 0;
    if (code === 0 || code === APOSTROPHE) continue;
    if (letters >= 3) {
      if (code === S && foldAt(text, at + 1) <= APOSTROPHE) continue;
      if (code === I && foldAt(text, at + 1) === E && foldAt(text, at + 2) === S && foldAt(text, at + 3) === 0) {
        code = Y;
        at += 2;
      }
    }
    letters++;
    hash = Math.imul(hash ^ code, PRIME);
  }
  return hash >>> 0;
}

/** Among millions of names some share 32 bits by chance, but not these 52. */
export function nameKey(text: string): number {
  return nameHash(text) * 2 ** 20 + (nameHash(text, 1) >>> 12);
}

export function isSameName(one: string, other: string): boolean {
  return nameKey(one) === nameKey(other);
}

export function codeHash(code: string): number {
  let hash = SEED;
  for (let at = 0; at < code.length; at++) hash = Math.imul(hash ^ code.charCodeAt(at), PRIME);
  return hash >>> 0;
}
