const [LINE_FEED, RETURN, SPACE, HASH, DOT, BACKSLASH] = [...'\n\r #.\\'].map((letter) => letter.charCodeAt(0));
/** Names hold # too, as in "Material #25". So after one, a comment is a # by itself, or one that follows a file's name. */
const COMMENT_AFTER_NAME = /(?<=\.[a-z]\w{2,3}"?)\s+#.*|(?<=^|\s)#(\s.*)?$/i;
/** As C's libraries print them. */
const NOT_FINITE = /nan|inf|#ind/i;
const MOST_NAME_LETTERS = 4096;
const MOST_QUOTED_LETTERS = 40;

/** Reads OBJ, MTL, PLY and STL text a word at a time. A # starts a comment, and a \ at a line's end joins the next. */
export class Words {
  private readonly text: string;
  private at = 0;
  private hasStarted = false;

  /** `line` is the number of the first. */
  constructor(
    file: Uint8Array,
    private line = 1,
  ) {
    this.text = new TextDecoder().decode(file);
  }

  get isAtEnd(): boolean {
    return this.at >= this.text.length;
  }

  /** Leaves the rest of this line, and tells whether there is another. */
  nextLine(): boolean {
    if (this.hasStarted) this.passLineEnd(this.findLineEnd());
    this.hasStarted = true;
    return !this.isAtEnd;
  }

  /** Empty at the end of the line. */
  next(): string {
    const { text } = this;
    this.skipSpace();
    const start = this.at;
    let end = start;
    for (let code; (code = text.charCodeAt(end)) > SPACE; end++) {
      if (code === HASH ? text.charCodeAt(end - 1) !== DOT : code === BACKSLASH && this.joinsLines(end)) break;
    }
    return text.slice(start, (this.at = end));
  }

  /** From this line or a later one. Empty at the end of the file. */
  nextOfAnyLine(): string {
    let word = this.hasStarted ? this.next() : '';
    while (!word && this.nextLine()) word = this.next();
    return word;
  }

  /** The rest of the line, which stays unread. */
  peekName(): string {
    this.skipSpace();
    const rest = this.text.slice(this.at, this.findLineEnd(this.at + MOST_NAME_LETTERS));
    return rest.replace(COMMENT_AFTER_NAME, '').trim();
  }

  toNumber(word: string): number {
    const number = word ? Number(word) : NaN;
    if (!Number.isNaN(number) || NOT_FINITE.test(word)) return number;
    const cure = /^[-+]?\d+,\d/.test(word) ? '. Export it with a point for the decimal sign' : '';
    return this.fail(word ? `${quote(word)} is not a number${cure}` : 'a number is missing');
  }

  fail(fault: string): never {
    throw new Error(this.isAtEnd ? `it is cut off in line ${this.line}` : this.locate(fault));
  }

  locate(remark: string): string {
    return `in line ${this.line}, ${remark}`;
  }

  private skipSpace(): void {
    for (;;) {
      const code = this.text.charCodeAt(this.at);
      if (code === BACKSLASH && this.joinsLines(this.at)) this.passLineEnd(this.findLineEnd());
      else if (code <= SPACE && code !== LINE_FEED && code !== RETURN) this.at++;
      else return;
    }
  }

  private joinsLines(backslash: number): boolean {
    for (let at = backslash + 1; ; at++) {
      const code = this.text.charCodeAt(at);
      if (code === LINE_FEED || code === RETURN) return true;
      if (!(code <= SPACE)) return false;
    }
  }

  private findLineEnd(most = Infinity): number {
    const { text } = this;
    most = Math.min(most, text.length);
    let end = this.at;
    while (end < most && text.charCodeAt(end) !== LINE_FEED && text.charCodeAt(end) !== RETURN) end++;
    return end;
  }

  private passLineEnd(end: number): void {
    if (end < this.text.length) this.line++;
    this.at = end + (this.text.startsWith('\r\n', end) ? 2 : 1);
  }
}

export function quote(word: string): string {
  return `"${word.slice(0, MOST_QUOTED_LETTERS)}"`;
}
