import { stripBoilerplate } from "./strip-boilerplate.js";

const BULLET = /^\s*(?:[-*•–]\s*|\(?\d{1,3}[.)]\s+)/;
const NOTHING = /^\(?(?:none|n\/a|nothing|no \w+)(?: (?:is|are|was|were))?(?: (?:mentioned|found|listed|given))?\)?$/i;
/** Not inside brackets, nor a thousands separator. */
const SEPARATOR = /(?:;|,(?!\d{3}\b))(?![^()]{0,200}\))(?:\s*and\b)?/;

/** The lines of a reply, without bullets, numbering, or those that only say "none". */
export function splitLines(reply: string): string[] {
  return stripBoilerplate(reply)
    .split("\n")
    .map((line) => stripBoilerplate(line.replace(BULLET, "")))
    .filter((line) => line !== "" && !NOTHING.test(line));
}

/** The items of a list: one a line, or between the commas and semicolons of a single line that has no bullet. */
export function splitList(reply: string): string[] {
  const lines = splitLines(reply).filter((line) => !line.endsWith(":"));
  const isInline = lines.length === 1 && !reply.split("\n").some((line) => BULLET.test(line.replaceAll("**", "")));
  return isInline ? lines[0].split(SEPARATOR).flatMap(splitLines) : lines;
}
