// Claude Code's file tools on files held in memory, with results in the client's own shapes.
import { posix } from 'node:path';
import type { Block } from '../../core/history/wire.ts';

export interface Outcome {
  content: string | Block[];
  is_error?: boolean;
}

export type ToolRunner = (input: Record<string, unknown>) => Outcome | Promise<Outcome>;

export function failed(content: string): Outcome {
  return { content, is_error: true };
}

export function numbered(text: string, offset = 1, limit = Infinity): string {
  const lines = text.split(/\r?\n/).slice(offset - 1, offset - 1 + limit);
  return lines.map((line, index) => `${offset + index}\t${line}`).join('\n');
}

/** `files` is keyed by absolute path, and edits change it in place. */
export function fileTools(project: string, files: Map<string, string>): Record<'Read' | 'Edit' | 'Write', ToolRunner> {
  const pathIn = (input: Record<string, unknown>): string => posix.resolve(project, String(input.file_path));
  const refuse = (reason: string): Outcome => failed(`<tool_use_error>${reason}</tool_use_error>`);

  return {
    Read(input) {
      const text = files.get(pathIn(input));
      if (text === undefined) return failed('File does not exist.');
      return { content: numbered(text, Number(input.offset ?? 1), Number(input.limit ?? Infinity)) };
    },
    Edit(input) {
      const parts = files.get(pathIn(input))?.split(String(input.old_string)) ?? [];
      if (parts.length < 2) return refuse('String to replace not found in file.');
      if (parts.length > 2 && !input.replace_all) {
        return refuse(`Found ${parts.length - 1} matches of the string to replace`);
      }
      files.set(pathIn(input), parts.join(String(input.new_string)));
      return { content: `The file ${pathIn(input)} has been updated successfully.` };
    },
    Write(input) {
      const path = pathIn(input);
      const existed = files.has(path);
      files.set(path, String(input.content));
      return {
        content: existed ? `The file ${path} has been updated successfully.` : `File created successfully at: ${path}`,
      };
    },
  };
}
