const [LINE_FEED, RETURN] = [10, 13];

/** The lines of a stream, ended by LF, CRLF or CR. It stops at one that passes `mostBytes`, giving what it has of it. */
export async function* splitLines(chunks: AsyncIterable<Buffer>, mostBytes: number): AsyncGenerator<Buffer> {
  let begun: Buffer[] = [];
  let endedWithReturn = false;
  for await (const chunk of chunks) {
    let start = endedWithReturn && chunk[0] === LINE_FEED ? 1 : 0;
    const next = (byte: number) => (chunk.indexOf(byte, start) + 1 || Infinity) - 1;
    let [feed, ret] = [next(LINE_FEED), next(RETURN)];
    for (let end = Math.min(feed, ret); end < Infinity; end = Math.min(feed, ret)) {
      const piece = chunk.subarray(start, end);
      yield begun.length === 0 ? piece : Buffer.concat([...begun, piece]);
      begun = [];
      start = (feed === end + 1 ? feed : end) + 1;
      if (feed < start) feed = next(LINE_FEED);
      if (ret < start) ret = next(RETURN);
    }
    endedWithReturn = chunk.at(-1) === RETURN;
    begun.push(chunk.subarray(start));
    if (begun.reduce((size, piece) => size + piece.length, 0) > mostBytes) break;
  }
  yield Buffer.concat(begun);
}
