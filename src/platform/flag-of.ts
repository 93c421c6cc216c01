/** A library option's name on the command line: `ragDepth` is `--rag-depth`. */
export const flagOf = (option: string): string =>
  `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
