// Makes one library call, given in JSON as its name and arguments, and sees it to its end.
const library = await import("chartsift");
const [name, ...args] = JSON.parse(process.argv[2]);
const result = name && (await library[name](...args));
if (result?.[Symbol.asyncIterator]) for await (const _ of result);
await result?.close?.();
