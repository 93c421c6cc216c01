import { sha256 } from "../platform/sha256.js";
import type { Note } from "./note.js";

/** Shows whether offsets still point into the same text: the first 16 hex digits of the SHA-256 of its UTF-8. */
export function noteHash(note: Pick<Note, "text">): string {
  return sha256(note.text).slice(0, 16);
}
