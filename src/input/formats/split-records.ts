// Notes hold shorter rules of asterisks too, so one of those separates only where a record's date follows.
const SEPARATOR = /\*{100,}|^\*{3,99}(?=\s*[\r\n][ \t]*record date[ \t]*:)/im;

/** The records of a longitudinal file: exactly the text between separators, leaving out pieces that are blank. */
export function splitRecords(text: string): string[] {
  const pieces = text.includes("***") ? text.split(SEPARATOR) : [text];
  return pieces.filter((piece) => /\S/.test(piece));
}

/** What follows the first "Record date:" on its line. */
export function recordDate(text: string): string | undefined {
  return /^[ \t\ufeff]*record date[ \t]*:[ \t]*(\S.*)/im.exec(text)?.[1];
}
