/** Whether an id or code is what a spreadsheet leaves of a long number, such as 1.23E+17. */
export const isRoundedNumber = (cell: string): boolean => /^\d(?:[.,]\d+)?e\+\d+$/i.test(cell);

export const rounded = (thing: "id" | "code"): string =>
  `a spreadsheet has rounded the ${thing}, as in 1.23E+11; export that column again as text`;
