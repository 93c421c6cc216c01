const QUOTE = 34;
const BACKSLASH = 92;
const ZERO = 48;

/** Builds UTF-8 JSON in one buffer, which is several times faster than joining strings and encoding the result. */
export class ByteWriter {
  private bytes = Buffer.allocUnsafeSlow(2 ** 16);
  private length = 0;

  private reserve(size: number): Buffer {
    if (this.length + size > this.bytes.length) this.bytes = Buffer.concat([this.bytes], (this.length + size) * 2);
    return this.bytes;
  }

  /** Adds bytes that were encoded beforehand. */
  add(encoded: Uint8Array): this {
    const bytes = this.reserve(encoded.length);
    // The call costs more than a short loop.
    if (encoded.length > 16) bytes.set(encoded, this.length);
    else for (let at = 0; at < encoded.length; at++) bytes[this.length + at] = encoded[at];
    this.length += encoded.length;
    return this;
  }

  addText(text: string): this {
    this.length += this.reserve(text.length * 3).write(text, this.length);
    return this;
  }

  addWholeNumber(value: number): this {
    const bytes = this.reserve(10);
    for (let rest = value; rest >= 10; rest = (rest / 10) | 0) this.length++;
    let at = this.length++;
    let rest = value;
    do {
      bytes[at--] = ZERO + (rest % 10);
      rest = (rest / 10) | 0;
    } while (rest > 0);
    return this;
  }

  /** Adds part of a text as a JSON string. */
  addQuoted(text: string, start = 0, end = text.length): this {
    const bytes = this.reserve(end - start + 2);
    let length = this.length;
    bytes[length++] = QUOTE;
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code < 32 || code > 126 || code === QUOTE || code === BACKSLASH) {
        return this.addText(JSON.stringify(text.slice(start, end)));
      }
      bytes[length++] = code;
    }
    bytes[length++] = QUOTE;
    this.length = length;
    return this;
  }

  clear(): void {
    this.length = 0;
  }

  /** What was added, in a buffer of its own. */
  copy(): Uint8Array {
    const copy = Buffer.allocUnsafeSlow(this.length);
    this.bytes.copy(copy, 0, 0, this.length);
    return copy;
  }
}
