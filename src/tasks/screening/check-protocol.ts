import { chooseIndex } from "../../engine/choose-index.js";
import { openIndex } from "../../indexing/open-index.js";
import type { NoteOptions } from "../../input/note-options.js";
import { readNotes } from "../../input/open-input.js";
import { inspectProtocol, type ProtocolCheck } from "./inspect-protocol.js";
import { loadProtocol } from "./protocol/load-protocol.js";

export interface CheckProtocolOptions extends NoteOptions {
  /** Notes in which to count what each concept set matches. */
  notes?: readonly string[];
  index?: string;
  /** A table of extra context rules. */
  rules?: string;
}

/** What a protocol's concept sets expand to and match, where its criteria clash, and how its examples fare. */
export async function checkProtocol(protocol: string, options: CheckProtocolOptions = {}): Promise<ProtocolCheck> {
  const index = await openIndex(await chooseIndex({ ...options, protocol }), { rules: options.rules });
  try {
    const notes = options.notes?.length ? readNotes(options.notes, options) : [];
    return await inspectProtocol(loadProtocol(protocol, index.ontology), index.mapper, notes);
  } finally {
    index.close();
  }
}
