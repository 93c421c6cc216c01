import { createRequire } from "node:module";
import type sax from "sax";
import { UnreadableError } from "./errors.js";
import { LIMITS, over } from "./limits.js";

/** `path` names the open elements, outermost first. In `open` and `close` it ends with the element itself. */
export interface XmlReader {
  open?(name: string, attributes: Record<string, string | undefined>, path: readonly string[]): void;
  text?(text: string, path: readonly string[]): void;
  /** `text` is what came since the last tag opened. */
  close?(name: string, text: string, path: readonly string[]): void;
}

export const NOT_XML = "the XML is not well formed";

/** A strict parser, to `write` to and then `close`. Entities that a DOCTYPE declares are never expanded. */
export function createXmlParser(file: string, reader: XmlReader, malformed = NOT_XML): sax.SAXParser {
  // Loaded here, so that commands which read no XML start sooner.
  const parser: sax.SAXParser = createRequire(import.meta.url)("sax").parser(true);
  const path: string[] = [];
  let held = "";
  const refuse = (reason: string): never => {
    throw new UnreadableError(file, reason, parser.line + 1);
  };
  // The parser's own messages may quote a note.
  parser.onerror = () => refuse(malformed);
  parser.onopentag = ({ name, attributes }) => {
    if (path.push(name) > LIMITS.nesting.most) refuse(`the XML is nested ${over(LIMITS.nesting)}`);
    held = "";
    reader.open?.(name, attributes as Record<string, string>, path);
  };
  parser.ontext = parser.oncdata = (text) => {
    held += text;
    if (held.length > LIMITS.text.most) refuse(`an element's text is ${over(LIMITS.text)}`);
    reader.text?.(text, path);
  };
  parser.onclosetag = (name) => {
    reader.close?.(name, held, path);
    path.pop();
  };
  return parser;
}
