// The world is the current text of the files in use. The history says what each should hold, and the disk has to agree.
import { type FileChange, isWholeFile, linesShownBy, pathsOf } from '../history/action.ts';
import type { Dialect, Reader } from '../history/dialect.ts';
import type { ToolCall } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import type { Work } from '../work.ts';
import type { Stretch } from './keep.ts';
import { fullPath } from './uses.ts';

/** Gives the paths of those files that hold just these texts. No text from the disk comes back. */
export type CompareWithDisk = (texts: ReadonlyMap<string, string>) => Promise<ReadonlySet<string>>;

const ROUNDS_A_STEP = 50;

/** Undefined where the change cannot be applied. A wrong guess does no harm, since the disk will not confirm it. */
function textAfter(before: string | undefined, { text, replacements }: FileChange): string | undefined {
  if (!replacements) return text;
  return replacements.reduce<string | undefined>((current, { from, to, everywhere }) => {
    if (from === '') return to;
    if (!current?.includes(from)) return undefined;
    // Deleting the text of whole lines deletes their last line end too.
    const found = to === '' && !from.endsWith('\n') && current.includes(`${from}\n`) ? `${from}\n` : from;
    return everywhere ? current.replaceAll(found, () => to) : current.replace(found, () => to);
  }, before);
}

/** What a call shows of a file, if it asked for all of it. */
function textShownBy(call: ToolCall): string | undefined {
  const { action, output } = resultOf(call);
  const lines = linesShownBy(action);
  if (!lines || !isWholeFile(lines)) return undefined;
  const printed = action.kind === 'command' ? call.dialect.printedTextIn(output) : output;
  return lines.numbered ? call.dialect.listing.parse(printed ?? '')?.lines.join('\n') : printed;
}

/** What the folded rounds say that these files hold. A file that the last action shows or changes is left to it. */
export function* knownTexts({ history, rules, rounds }: Stretch, paths: readonly string[]): Work<Map<string, string>> {
  const texts = new Map<string, string | undefined>(paths.map((path) => [path, undefined]));
  for (const round of history.rounds) {
    for (const call of round.calls.filter((each) => !resultOf(each).failed)) {
      const { action } = call;
      pathsOf(action).forEach((spelt, index) => {
        const path = fullPath(spelt, rules.project);
        const change = action.kind === 'change' ? action.files[index] : undefined;
        if (!texts.has(path)) return;
        if (round.index < rounds)
          texts.set(path, change ? textAfter(texts.get(path), change) : (textShownBy(call) ?? texts.get(path)));
        else if (change || textShownBy(call) !== undefined) texts.delete(path);
      });
    }
    if (round.index % ROUNDS_A_STEP === 0) yield;
  }
  return new Map([...texts].flatMap(([path, text]) => (text ? [[path, text]] : [])));
}

/** As the agent's own read would show it. */
export function asRead(text: string, reader: Reader, { listing }: Dialect): string {
  if (!reader.numbered) return text;
  return text
    .split('\n')
    .map((line, index) => listing.line(index + 1, line))
    .join('\n');
}
