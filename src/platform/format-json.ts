export const jsonLines = (rows: readonly object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** The text of a JSON file that people read too. */
export const jsonFile = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
