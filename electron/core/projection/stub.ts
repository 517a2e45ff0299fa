// A stub stands where text was left out. It says how much there was and where it is saved, and nothing of what it meant.
import type { Enclosure } from '../history/dialect.ts';
import type { ToolCall } from '../history/history.ts';
import { resultOf } from '../history/result.ts';

const OPENING = '[Plateau left out ';
const QUOTED_CHARACTERS = 240;

export function isStub(text: string): boolean {
  return text.startsWith(OPENING);
}

export function sizeOf(text: string): string {
  let lines = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < text.length - 1; at = text.indexOf('\n', at + 1)) lines++;
  return lines === 1 ? `${text.length} characters` : `${lines} lines`;
}

/** Empty for a call that did not fail. */
export function failureOf(call: ToolCall): string {
  const { failed, output } = resultOf(call);
  const status = failed ? call.dialect.exitStatusIn(output) : undefined;
  return failed ? ` (${status ? `exit status ${status}` : 'the call failed'})` : '';
}

/** The space after the path keeps the bracket from being taken for a part of it. */
function stub(what: string, paths: readonly string[], report?: string): string {
  const quoted = report?.trim().slice(0, QUOTED_CHARACTERS).toWellFormed();
  return `${OPENING}${what}, saved in ${paths.join(' and ')} ${quoted ? `. It opens: ${JSON.stringify(`${quoted}…`)}` : ''}]`;
}

/** `paths` are of the result's text, where it has any, and then of its images. */
export function resultStub(call: ToolCall, paths: readonly string[]): string {
  const { action, output, notices, textOnly } = resultOf(call);
  const what = [...(output || textOnly ? [sizeOf(output)] : []), ...(textOnly ? [] : ['images or documents'])];
  // A notice inside a result may be the tool's own forgery, so it stays inside that result.
  const staying = notices.filter((notice) => !call.dialect.isPassing(notice.trimStart()));
  return (
    stub(what.join(' and ') + failureOf(call), paths, action.kind === 'subagent' ? output : undefined) +
    staying.join('')
  );
}

/** The notice with a stub in place of each enclosure. The whole notice is saved at `path`. */
export function noticeWithStubs(text: string, enclosures: readonly Enclosure[], path: string): string {
  return enclosures.reduceRight((rest, { start, end, isReport }) => {
    const enclosed = text.slice(start, end);
    return (
      rest.slice(0, start) + stub(sizeOf(enclosed.trim()), [path], isReport ? enclosed : undefined) + rest.slice(end)
    );
  }, text);
}
