import { RefusedError } from "./refused-error.js";

export const NOT_UTF8 = 'the text is not UTF-8; save it as UTF-8 ("CSV UTF-8" in Excel)';

export function placeInFile(file: string, line?: number): string {
  return line === undefined ? file : `${file}, line ${line}`;
}

/** A file that cannot be read, from `line` on where one is given. */
export class UnreadableError extends RefusedError {
  constructor(
    readonly file: string,
    readonly reason: string,
    readonly line?: number,
  ) {
    super(`${placeInFile(file, line)}: ${reason}`);
  }
}

/** A file that is sound, but holds something other than what was asked for. */
export class WrongContentError extends UnreadableError {}

/** Names the file in an error from the system or from gunzip. Any other error is returned as it is. */
export function asUnreadable(error: unknown, file: string, line?: number): unknown {
  if (!(error instanceof Error && "errno" in error && "code" in error)) return error;
  const reasons: Record<string, string> = {
    ENOENT: "there is no such file or folder",
    EACCES: "permission to read it was denied",
    ELOOP: "it is a link that leads back to itself",
    EISDIR: "it is a folder, not a file",
  };
  const code = String(error.code);
  const reason = code.startsWith("Z_") ? "the gzip data is damaged or cut short" : reasons[code];
  return new UnreadableError(file, reason ?? `it could not be read (${code})`, line);
}
