// Markup that an export left in a note. The tokenizer reads it as the white space or mark that it stands for.

export interface Markup {
  /** A `block` starts a line, however many come together. Two of `line` make an empty one. */
  kind: "line" | "block" | "cell" | "space" | "nothing" | "mark";
  end: number;
  /** The character of a `mark`. */
  code?: number;
}

/** The characters that markup starts with. */
export const OPENS_MARKUP = "<&\\*_~\ufe0f";

const tag = (names: string) => String.raw`<\/?(?:${names})(?:\s+[\w:-]+=[^<>]{0,300})?\s*\/?>`;
const element = (name: string) => String.raw`<${name}(?:\s[^<>]{0,300})?>[^]{0,2000}?<\/${name}>`;
const control = (names: string) => String.raw`\\(?:${names})(?![a-z]) ?`;

const PATTERNS: [Markup["kind"], ...string[]][] = [
  ["line", String.raw`${tag("br|BR")}(?:\r?\n)?|\\\.(?:br|sp)\\|\\X0D0A\\|(?:\\X0D\\)?\\X0A\\|\\X0D\\`],
  ["line", String.raw`(?:${control("par|line|row")})(?:\r?\n)?|\\r\\n|(?:&#13;|&#x[Dd];)?(?:&#10;|&#x[Aa];)`],
  ["block", tag("p|P|div|DIV|li|LI|ul|UL|ol|OL|tr|TR|table|TABLE|tbody|thead|[hH][1-6]|hr|dl|dt|section|body|html")],
  ["block", tag("paragraph|list|item|title|text|caption|pre")],
  ["cell", tag("td|TD|th|TH|dd"), control("tab|cell"), String.raw`\\t(?![a-z])`],
  ["space", "&(?:nbsp|ensp|emsp|#160|#x[Aa]0);|_x000D_"],
  ["nothing", tag("[bBiIuU]|strong|STRONG|em|span|SPAN|font|FONT|a|content"), "\ufe0f"],
  ["nothing", control(String.raw`pard|plain|ulnone|ul|[bi]0|[bi](?= )|(?:f|fs|cf|sa|sb|sl|li|fi|lang)-?\d+`)],
  // Comments, styles and what is struck out are no part of the record.
  [
    "space",
    String.raw`<!--[^]{0,2000}?-->|(?<!~)~~(?=\w)[^~\n]{1,300}~~`,
    ...["s", "del", "strike", "style", "script"].map(element),
  ],
  // Markdown's bold, but not "10**9" or "***".
  ["nothing", String.raw`(?<!\*)\*\*(?=[A-Za-z])|(?<=[A-Za-z:?.)])\*\*(?![*\d])`],
];
const MARKUP = new RegExp(PATTERNS.map(([, ...forms]) => `(${forms.join("|")})`).join("|"), "y");

const ENTITY = /&(?:amp;)?(?:([a-z]{2,6})|#(\d{2,5})|#x([\da-fA-F]{2,4}));/y;
const ENTITIES = new Map(
  Object.entries({ lt: "<", gt: ">", le: "≤", ge: "≥", amp: "&", quot: '"', apos: "'", rsquo: "'", ndash: "-" }).concat(
    Object.entries({ mdash: "-", bull: "•", deg: "°", plusmn: "±", times: "×" }),
  ),
);

/** Whether `\n` stands for line breaks in this text. By itself, "fever\nausea" may be a slip for a slash. */
export const writesLineBreaks = (text: string): boolean => /\\n(?![a-z])/.test(text);

/** The markup that starts at an offset. */
export function readMarkup(text: string, at: number, hasWrittenBreaks: boolean): Markup | undefined {
  if (hasWrittenBreaks && text.startsWith("\\n", at)) return { kind: "line", end: at + 2 };
  MARKUP.lastIndex = at;
  const match = MARKUP.exec(text);
  if (match) return { kind: PATTERNS[match.indexOf(match[0], 1) - 1][0], end: MARKUP.lastIndex };
  ENTITY.lastIndex = at;
  const [, name, decimal, hex] = ENTITY.exec(text) ?? [];
  const code = name ? ENTITIES.get(name)?.charCodeAt(0) : decimal ? Number(decimal) : Number.parseInt(hex, 16);
  return code && code <= 0xffff ? { kind: "mark", end: ENTITY.lastIndex, code } : undefined;
}
