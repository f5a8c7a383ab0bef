// Where a command that runs over several lines ends.

const TOKEN = /\\[^]?|[^]/g;
const HEREDOC = /(?<!<)<<-? *\\?['"]?(\w+)/;
const OPENS = /(?:^|[;&|({]|\b(?:do|then|else) ) *(?:for|while|until|if|case|select) /g;
const CLOSES = /(?:^|[;&]) *(?:done|fi|esac)\b/g;

const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** Follows, line by line, what a shell would still be waiting for. */
export class OpenCommand {
  /** The last line with its quoted parts blanked out, and its comment apart. */
  bare = '';
  comment = '';
  private quote: string | undefined;
  private heredoc: string | undefined;
  private blocks = 0;
  private brackets = 0;

  /** Only a later line can close it, whatever stands between. */
  get isInBlock(): boolean {
    return this.heredoc !== undefined || this.blocks > 0 || this.brackets > 0;
  }

  get isInHeredoc(): boolean {
    return this.heredoc !== undefined;
  }

  get isOpen(): boolean {
    return this.isInBlock || this.quote !== undefined || /(\\|&&|\|)$/.test(this.bare);
  }

  read(line: string): this {
    if (this.heredoc !== undefined) {
      if (line.trim() === this.heredoc) this.heredoc = undefined;
      this.bare = '';
      return this;
    }
    this.blankQuotes(line.trim());
    const { bare } = this;
    if (bare.includes('<<')) this.heredoc = HEREDOC.exec(line)?.[1];
    this.blocks += countOf(bare, OPENS) - countOf(bare, CLOSES);
    const opened = countOf(bare, /[({]/g) - countOf(bare, /[)}]/g);
    // The patterns of a `case` close brackets that never opened.
    this.brackets = Math.max(0, this.brackets + opened);
    return this;
  }

  private blankQuotes(line: string): void {
    let bare = '';
    this.comment = '';
    for (const { 0: token, index } of line.matchAll(TOKEN)) {
      if (this.quote !== undefined) {
        if (token === this.quote || (this.quote === "'" && token === "\\'")) this.quote = undefined;
      } else if (token === '#' && (index === 0 || line[index - 1] === ' ')) {
        this.comment = line.slice(index + 1).trim();
        break;
      } else if (token === '"' || (token === "'" && !isApostrophe(line, index))) {
        this.quote = token;
        bare += '_';
      } else {
        bare += token.length > 1 ? '_' : token;
      }
    }
    this.bare = bare.trimEnd();
  }
}

/** That of `echo don't` must not swallow the commands after it. */
function isApostrophe(line: string, index: number): boolean {
  return /\w'\w/.test(line.slice(index - 1, index + 2)) && !line.includes("'", index + 1);
}
