const REAL_DATE = /^\d{4}-(\d\d)-(\d\d)T[\d:.]+Z$/;
const TEXT_DATE = /^(\d\d?)[-/.](\d\d?)[-/.]\d{2,4}(?: [\d: APM]{4,12})?$/;

/**
 * A spreadsheet that opens dates written in another order than its own makes dates of those that fit, with day and
 * month swapped, and leaves the rest as text. This watches one column for that pattern.
 */
export class SwappedDates {
  private hasSwappable = false;
  private hasLeftOver = false;
  private isCleared = false;

  see(cell = ""): void {
    const real = REAL_DATE.exec(cell);
    const [, first, second] = (real ?? TEXT_DATE.exec(cell) ?? []).map(Number);
    if (first === undefined) return;
    const fitsBothWays = first <= 12 && second <= 12;
    if (fitsBothWays !== Boolean(real)) this.isCleared = true;
    else if (real) this.hasSwappable ||= first !== second;
    else this.hasLeftOver = true;
  }

  get isFound(): boolean {
    return this.hasSwappable && this.hasLeftOver && !this.isCleared;
  }
}
