/** Counts of a model's quotes that were left out. */
export interface Dropped {
  /** Not in the note. */
  absent: number;
  /** Copied from the prompt's examples. */
  fromExample: number;
}

export const noneDropped = (): Dropped => ({ absent: 0, fromExample: 0 });

export function addDropped(total: Dropped, more: Dropped | undefined): void {
  total.absent += more?.absent ?? 0;
  total.fromExample += more?.fromExample ?? 0;
}
