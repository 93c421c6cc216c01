import { wholeJson } from "../platform/json.js";

/** How a family of models marks its reasoning. */
interface Markers {
  open: RegExp;
  close: RegExp;
}

/** `<think>`, Seed's `<seed:think>`, Kimi's `◁think▷`, Cohere's `<|START_THINKING|>`, `<|begin_of_thought|>` and the like. */
function tags(word: string): Markers {
  const tag = (name: string) => new RegExp(String.raw`[<◁]\|?(?:${name})(?: \w+="[^"]*")*\|?[>▷]`, "i");
  const named = `(?:(?!end_)[a-z]+[:_])?(?:${word})`;
  return {
    open: tag(`${named}|begin_of_(?:${word})|(?:${word})_(?:start|begin)`),
    close: tag(`/${named}|end_(?:of_)?(?:${word})|(?:${word})_end`),
  };
}

const FAMILIES: Markers[] = [
  ...["think|thinking", "thoughts?", "reasoning", "analysis", "reflection", "scratchpad", "monologue"].map(tags),
  // MedGemma
  { open: /<unused94>/, close: /<unused95>|<\/unused94>/ },
  // Gemma 4
  { open: /<\|channel>/, close: /<channel\|>/ },
  // gpt-oss, with its special tokens and without
  { open: /<\|channel\|>(?!\s*final)/, close: /<\|channel\|>\s*final(?:.{0,40}?<\|message\|>)?/ },
  { open: /^(?:assistant)?(?:analysis|commentary)(?= ?[A-Z{["\n]| to=)/, close: /assistantfinal/ },
  // Magistral, and llama.cpp's own display
  { open: /\[(?:start )?think(?:ing)?\]/i, close: /\[(?:\/|end )think(?:ing)?\]/i },
  // Kimi K3
  { open: /<\|open\|>think<\|sep\|>/, close: /<\|close\|>think<\|sep\|>/ },
  // Apriel
  { open: /^Here are my reasoning steps:/, close: /\[BEGIN FINAL RESPONSE\]/ },
  // Granite
  { open: /^Here(?: is|'s) my thought process:/, close: /(?<=^|\n|[.!?}\]] ?)Here(?: is|'s) my response:/ },
];

/** What opens the reasoning once a server has stripped Gemma's tokens, or a template has written Qwen's `<think>`. */
const BARE_LABEL = /^(?:thought(?=[ \t]*(?:[\r\nA-Z{[]|$))|\W*Thinking Process:)/;

const OPENING_WRAPPER = /^(?:\s*(?:<\|open\|>response|<\|\w+\|>|<(?:answer|response)>))+/i;
const CLOSING_WRAPPER =
  /(?:<\|close\|>\w+|<\|\w+\|>|<\/(?:answer|response)>|<turn\|>|<end_of_turn>|\[END FINAL RESPONSE\])$/i;

/** The first marker in a text, opening or closing. */
function firstMarker(text: string) {
  const found = FAMILIES.flatMap(({ open, close }) =>
    [open, close].flatMap((marker) => {
      const start = text.search(marker);
      return start < 0 ? [] : { start, close };
    }),
  );
  return found.sort((a, b) => a.start - b.start).at(0);
}

export const hasReasoning = (reply: string): boolean =>
  !wholeJson(reply) && (BARE_LABEL.test(reply.trim()) || firstMarker(reply.trim()) !== undefined);

function unwrapped(text: string): string | undefined {
  if (/^<(answer|response)>(?![\s\S]*<\/\1>)/i.test(text)) return undefined;
  let inside = text.replace(OPENING_WRAPPER, "").trim();
  while (CLOSING_WRAPPER.test(inside)) inside = inside.replace(CLOSING_WRAPPER, "").trim();
  return inside;
}

/**
 * What a reply says after its reasoning, or undefined if the reasoning is not seen to end. Some chat templates open
 * the block themselves, so a closing marker alone ends one too.
 */
export function withoutReasoning(reply: string): string | undefined {
  let rest = reply.trim();
  // A marker inside a JSON string is only a quote.
  while (!wholeJson(rest)) {
    const marker = firstMarker(rest);
    if (!marker) break;
    const closing = marker.close.exec(rest);
    if (!closing) return undefined;
    rest = rest.slice(closing.index + closing[0].length).trim();
  }
  if (!BARE_LABEL.test(rest)) return unwrapped(rest);
  // With no closing marker a draft cannot be told from the answer, unless one JSON value is all that follows.
  const after = rest.replace(BARE_LABEL, "").replace(/^\s*```\w*|```$/g, "");
  return wholeJson(after) ? after.trim() : undefined;
}
