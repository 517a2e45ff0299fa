// A record stands for a run of folded rounds, at their place in time: a line for each call, and no output.
import type { Reader } from '../history/dialect.ts';
import { digestOf, type Entry, type Round, type ToolCall } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import { tokensIn } from '../history/tokens.ts';
import { type Block, textOf } from '../history/wire.ts';
import { ANY_NAME, mediaFilesOf, type SavedFile, textFileOf } from './saved.ts';
import { failureOf, sizeOf } from './stub.ts';

export const RECORD_HEADING =
  'Your steps at this point, oldest first. Each result is saved in the named file, in the folder of this one.';
const INSERTED_ID = 'toolu_plateau_';
/** A longer call is named in a few words, and saved. */
const LONGEST_CALL_CHARACTERS = 240;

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

/** Saves a block's text, or one of its images, and gives the name by which a line refers to it. */
export type Save = (file: Entry | SavedFile) => string;

export function saveInto(saved: SavedFile[], prefix = ''): Save {
  return (subject) => {
    const file = 'block' in subject ? textFileOf(subject) : subject;
    saved.push(file);
    return prefix + file.name;
  };
}

/** Further lines are indented, so that none can pass for a line of the record. */
function indented(text: string): string {
  return text.replaceAll(/\r\n?|\n/g, '\n    ');
}

function lineOf(call: ToolCall, save: Save): string {
  const { action, output } = resultOf(call);
  const { block } = call.use;
  const whole = action.kind === 'command' ? `$ ${action.command}` : `${block.name} ${JSON.stringify(block.input)}`;
  const what =
    whole.length <= LONGEST_CALL_CHARACTERS
      ? whole
      : `${call.dialect.labelOf(block)} (the whole call is in ${save(call.use)} )`;
  const files = call.result ? [call.result, ...mediaFilesOf(call.result)].map(save) : [];
  return `${indented(what)} →${failureOf(call)} ${sizeOf(output)} in ${files.join(' and ')}`;
}

export function recordLines({ reply, calls }: Round, save: Save): string[] {
  return reply.flatMap((entry) => {
    if (entry.block.type === 'text') return `You said: ${indented(textOf(entry.block))}`;
    return calls.filter(({ use }) => use === entry).map((call) => lineOf(call, save));
  });
}

export function recordTokens(round: Round): number {
  return tokensIn(recordLines(round, () => ANY_NAME).join('\n').length + 1);
}
