/** A request that cannot be carried out as given. Its message says what to do, and never holds note text. */
export class RefusedError extends Error {
  override name = "RefusedError";
}

/** Refuses an option that is given, but is not a whole number above 0. */
export function checkCount(option: string, value: number | undefined): void {
  if (value === undefined || (Number.isInteger(value) && value > 0)) return;
  throw new RefusedError(`\`${option}\` must be a whole number above 0.`);
}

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

export const MEMORY_ADVICE =
  "Use fewer `threads` or less input at a time, or raise the limit: NODE_OPTIONS=--max-old-space-size=8192.";

const EXPLANATIONS: [codes: RegExp, explain: (path: string) => string][] = [
  [
    /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL)/,
    () => "The disk is full. Make room, or put the output and TMPDIR on another disk, and run the command again.",
  ],
  [/^(EIO|SQLITE_IOERR)/, () => "A disk failed to read or write. Check that it has room and is mounted."],
  [
    /^(EACCES|EPERM|EROFS|SQLITE_(READONLY|CANTOPEN|PERM))/,
    (path) => `Permission to use ${path} was denied. Check its owner and mode, or name another place.`,
  ],
  [/^ENOENT/, (path) => `Could not find ${path}. Check the path.`],
  [/^EISDIR/, (path) => `A file is needed, and ${path} is a folder. Name a file.`],
  [/^(ENOTDIR|EEXIST)/, (path) => `A file stands where a folder is needed, at or above ${path}. Name another place.`],
  [/^E[MN]FILE/, () => "Too many files are open. Use fewer `threads`, or raise the limit with `ulimit -n`."],
  [/^SQLITE_(BUSY|LOCKED)/, () => "Another command is using the index, corpus or run. Wait for it to end."],
  [
    /^SQLITE_(CORRUPT|NOTADB)/,
    () => "A database of the index, corpus or run is damaged. Restore that folder, or make it again in a new one.",
  ],
  [
    /^(ENOMEM|SQLITE_NOMEM|ERR_WORKER_OUT_OF_MEMORY|ERR_MEMORY_ALLOCATION_FAILED|Array buffer allocation failed)/,
    () => `Memory ran out. ${MEMORY_ADVICE}`,
  ],
];

/** Says what an error of the system or of SQLite means for the user. Any other error is returned as it is. */
export function explainError(error: unknown): unknown {
  if (!(error instanceof Error) || error instanceof RefusedError) return error;
  const { code = error instanceof RangeError ? error.message : "", path, syscall } = error as NodeJS.ErrnoException;
  const explain = EXPLANATIONS.find(([codes]) => codes.test(code))?.[1];
  const message = explain?.(path?.replace(/\.partial$/, "") ?? "a file") ?? (syscall && error.message);
  return message ? new RefusedError(message, { cause: error }) : error;
}

/** The innermost error. HTTP clients wrap a refused connection in two or three that say only "fetch failed". */
export function rootCause(error: unknown): NodeJS.ErrnoException {
  if (!(error instanceof Error)) return new Error(String(error));
  const inner = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner instanceof Error ? rootCause(inner) : error;
}
