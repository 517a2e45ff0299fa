// What the engine has to know of a client to understand its conversations: its tools, its notices, and how it shows a file.
import type { Action } from './action.ts';
import type { Block } from './wire.ts';

/** How an agent reads a file. Plateau shows its own files, and the world, as calls of this tool. */
export interface Reader {
  tool: string;
  /** Its results have line numbers. */
  numbered: boolean;
  input(path: string): Record<string, unknown>;
}

export interface NumberedLines {
  first: number;
  lines: string[];
}

/** The form in which the client shows a file's lines. */
export interface Listing {
  /** Undefined unless every line is numbered, in order. */
  parse(text: string): NumberedLines | undefined;
  line(number: number, text: string, separator?: string): string;
  /** Rewrites the numbered lines of a read, or of an edit's result. The text stays where `rewrite` gives no rows. */
  rewrite(text: string, rewrite: (listing: NumberedLines, separator: string) => string[] | undefined): string;
  /** The same listing with no padding before its numbers. */
  unpadded(this: void, text: string): string;
}

export interface Tools {
  /** The same object each time for the same block. */
  actionOf(call: Block): Action;
  /** A few words that name a call for the user. */
  labelOf(call: Block): string;
}

/** What the client says in a tool's result. */
export interface Results {
  /** A result's own output, and the notices after it. Joined, they are the text again. */
  splitResult(text: string): { output: string; notices: string[] };
  /** Whether a result passes on the user's own decision, or is a refusal in words that may. */
  carriesUserDecision(result: string, failed?: boolean): boolean;
  /** What a command printed. Undefined where the client has cut it, or put words of its own in its place. */
  printedTextIn(output: string): string | undefined;
  /** The exit status, where the client states one. */
  exitStatusIn(output: string): number | undefined;
  /** The client's answer to a repeated read, which says that the file is unchanged and holds no content. */
  saysUnchanged(result: string): boolean;
  /** Work has been started in the background, and this says how to reach it. */
  isLaunchReceipt(output: string): boolean;
}

/** A part of a notice that is no word of the client's: a subagent's report, or lines of a file or a tool. */
export interface Enclosure {
  start: number;
  end: number;
  isReport: boolean;
}

/** What the client says among the user's words. */
export interface Notices {
  /** Whether a notice that comes again, word for word, may be sent as a pointer to the last one. */
  shortensRepeats: boolean;
  isReminder(text: string): boolean;
  /** Wraps Plateau's own words as the client wraps its notices. */
  reminder(text: string): string;
  unwrapped(text: string): string;
  /** Whether a notice is only a nudge for one moment, so that nothing is lost with it. */
  isPassing(notice: string): boolean;
  /** Whether a text in the user's role stays in force however old it is, as instructions and skills do. */
  isStanding(text: string): boolean;
  /** The files whose text a notice shows, because the user mentioned them. */
  mentionedFilesIn(notice: string): string[];
  /** Whether the agent keeps its notes between sessions in this file. */
  isMemoryFile(path: string): boolean;
  /** Whether a notice passes on what the user typed while the agent was working. */
  holdsTypedText(text: string): boolean;
  /** The prompt in a user's text block, or undefined where the client wrote the block. */
  promptIn(text: string): string | undefined;
  workingDirectoryIn(notice: string): string | undefined;
  /** In order. Never any of what the user typed. */
  enclosuresIn(text: string): Enclosure[];
}

export interface Dialect extends Tools, Results, Notices {
  /** The client's name, as the user knows it. */
  name: string;
  listing: Listing;
  /** Real tokens for each estimated one, before any usage has been seen. */
  initialScale(this: void, model: string): number;
}
