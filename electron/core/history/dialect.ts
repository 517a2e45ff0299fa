// All that a conversation's meaning owes to the client that holds it: its tools, its own words, and how it shows a file.
import type { Action } from './action.ts';
import type { Block } from './wire.ts';

/** How an agent reads a file. */
export interface Reader {
  tool: string;
  /** Its results have line numbers, and it can ask for a range. */
  numbered: boolean;
  input(path: string): Record<string, unknown>;
}

export interface NumberedLines {
  first: number;
  lines: string[];
}

/** The form in which the client shows a file's lines. */
export interface Listing {
  /** A read that names no range may stop at this many lines without saying so. */
  pageLines: number;
  /** Undefined unless every line is numbered, in order. */
  parse(text: string): NumberedLines | undefined;
  line(number: number, text: string, separator?: string): string;
  /** Rewrites the numbered lines of a read, or of an edit's result. The text stays where `rewrite` gives no rows. */
  rewrite(text: string, rewrite: (listing: NumberedLines, separator: string) => string[] | undefined): string;
  /** The same listing with no padding before its numbers. */
  unpadded(this: void, text: string): string;
}

export interface Task {
  subject: string;
  status: string;
  description: string;
}

export interface Tools {
  /** The same object each time for the same block. */
  actionOf(call: Block): Action;
  /** A few words that name a call for the user. */
  labelOf(call: Block): string;
  /** Undefined where the agent has no way to read back what Plateau leaves out. */
  readerAmong(toolNames: readonly string[]): Reader | undefined;
  /** The agent's task list, by id, after a call of the kind `tasks` that gave this output. */
  tasksAfter(tasks: ReadonlyMap<string, Task>, call: Block, output: string): ReadonlyMap<string, Task>;
}

/** What the client says in a tool's result. */
export interface Results {
  /** A result's own output, and the notices after it. Joined, they are the text again. */
  splitResult(text: string): { output: string; notices: string[] };
  /** Whether a result passes on the user's own decision, or is a refusal in words that may. */
  carriesUserDecision(result: string, failed?: boolean): boolean;
  /** What a command printed. Undefined where the client has cut it, or put words of its own in its place. */
  printedTextIn(output: string): string | undefined;
  /** Where the client has put the shell back after a command. */
  shellResetIn(output: string): string | undefined;
  /** The client's answer to a repeated read, which holds no content. */
  isUnchangedStub(result: string): boolean;
  /** A subagent has been started, and its report will come later. */
  isLaunchReceipt(output: string): boolean;
  /** A failed result without the client's wrapping. */
  errorIn(output: string): string;
  /** Why a read, write or edit failed, where that says something of the file. */
  fileFaultIn(output: string): 'missing' | 'changed' | 'no-match' | undefined;
  /** Whether a write or edit that worked found, or left, other text than the agent meant. */
  reportsOtherChanges(output: string): boolean;
  /** The words in which the client lists the files that it saw a command modify, or none. */
  modifiedFilesIn(output: string): string;
}

/** What the client says among the user's words. */
export interface Notices {
  isReminder(text: string): boolean;
  /** Wraps Plateau's own words as the client wraps its notices. */
  reminder(text: string): string;
  unwrapped(text: string): string;
  /** Whether a notice speaks only of one moment, or of something that the world shows. */
  isPassing(notice: string): boolean;
  /** Whether a text in the user's role stays in force however old it is, as instructions and skills do. */
  isStanding(text: string): boolean;
  /** The reads that the client made for files that the user mentioned, among one message's texts. */
  mentionsIn(texts: readonly string[]): { call: Block; output: string }[];
  /** Names work that a notice reports and no call made: a background task's, or a command of the user's own. */
  outsideWorkIn(text: string): string | undefined;
  /** Whether the agent keeps its notes between sessions in this file. */
  isMemoryFile(path: string): boolean;
  holdsTypedText(text: string): boolean;
  /** The prompt in a user's text block, or undefined where the client wrote the block. */
  promptIn(text: string): string | undefined;
  workingDirectoryIn(notice: string): string | undefined;
  changedFilesIn(notice: string): string[];
  partlyShownFilesIn(notice: string): string[];
  /** Where a background agent's report lies in a notification, if it is long enough to be worth moving. */
  reportSpanIn(text: string): { start: number; end: number } | undefined;
}

export interface Dialect extends Tools, Results, Notices {
  /** The client's name, as the user knows it. */
  name: string;
  listing: Listing;
}
