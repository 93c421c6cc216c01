/** A request that cannot be carried out as given. Its message says what to do, and never holds note text. */
export class RefusedError extends Error {
  override name = "RefusedError";
}
