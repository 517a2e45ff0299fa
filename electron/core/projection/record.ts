// A record stands for a run of folded rounds, at their place in time: a line for each call, and no output.
import type { Reader } from '../history/dialect.ts';
import { digestOf, type Round, type ToolCall } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import { tokensIn } from '../history/tokens.ts';
import { type Block, textOf } from '../history/wire.ts';
import { ANY_NAME, fileOf, mediaFilesOf, type SavedFile, textFileOf } from './saved.ts';
import { failureOf, sizeOf } from './stub.ts';
import { isWholeFile } from '../history/action.ts';

const INSERTED_ID = 'toolu_plateau_';

export function isInserted(block: Block): boolean {
  return (block.id ?? block.tool_use_id)?.startsWith(INSERTED_ID) ?? false;
}

/** A read that Plateau makes on the agent's behalf. `seed` has to differ for each one in a request. */
export function insertedRead(seed: string, reader: Reader, path: string, content: string): [use: Block, result: Block] {
  const id = INSERTED_ID + digestOf(seed).slice(0, 12);
  return [
    { type: 'tool_use', id, name: reader.tool, input: reader.input(path) },
    { type: 'tool_result', tool_use_id: id, content },
  ];
}

/** Further lines are indented, so that none can pass for a line of the record. */
function indented(text: string): string {
  return text.replaceAll(/\r\n?|\n/g, '\n    ');
}

function filesOf({ result }: ToolCall): SavedFile[] {
  return result ? [textFileOf(result), ...mediaFilesOf(result)] : [];
}

function linesOf({ reply, calls }: Round, describe: (call: ToolCall) => string, quote = indented): string[] {
  return reply.flatMap((entry) => {
    if (entry.block.type === 'text') return `You said: ${quote(textOf(entry.block))}`;
    return calls.filter(({ use }) => use === entry).map(describe);
  });
}

function briefLine(call: ToolCall, files: string): string {
  const { action, output } = resultOf(call);
  const range = action.kind === 'read' && !isWholeFile(action) ? ` from line ${action.first}` : '';
  // The size of a change's receipt would be read as the size of the change.
  const result = action.kind === 'change' || action.kind === 'tasks' ? 'its result' : sizeOf(output);
  return `${indented(call.dialect.labelOf(call.use.block))}${range} →${failureOf(call)} ${result}: ${files}`;
}

/** The round word for word, with the full path of each result. Adds the files that it names to `saved`. */
export function fullLines(round: Round, folder: string, saved: SavedFile[]): string[] {
  const describe = (call: ToolCall): string => {
    const { name, input } = call.use.block;
    saved.push(...filesOf(call));
    const paths = filesOf(call).map((file) => folder + file.name);
    return `${name} ${JSON.stringify(input)}\n    →${failureOf(call)} ${paths.join(' and ')} `;
  };
  return linesOf(round, describe, (text) => text);
}

export function recordHeading(callsFile: string): string {
  return `Your steps at this point, oldest first. Each line names the file, in this folder, that holds its result. The calls are whole in ${callsFile} .`;
}

/** Adds the files that it names to `saved`. */
export function recordText(rounds: readonly Round[], folder: string, saved: SavedFile[]): string {
  const calls = fileOf(rounds.flatMap((round) => fullLines(round, folder, saved)).join('\n'));
  saved.push(calls);
  const namesOf = (call: ToolCall): string =>
    filesOf(call)
      .map(({ name }) => name)
      .join(' ');
  const lines = rounds.flatMap((round) => linesOf(round, (call) => briefLine(call, namesOf(call))));
  return [recordHeading(calls.name), ...lines].join('\n');
}

export function recordTokens(round: Round): number {
  return tokensIn(linesOf(round, (call) => briefLine(call, ANY_NAME)).join('\n').length + 1);
}
