// Reads a settings file as the client does.
import { isRecord } from '../../../core/history/wire.ts';
import { decodeJson } from '../../../edits/json/format.ts';
import { nodeAt, valueOf } from '../../../edits/json/text.ts';
import { readBytes } from '../../../edits/user-file.ts';
import type { Environment } from '../locations.ts';

/** A JSON object. Throws a UserError where the file cannot be used. */
export function readSettingsText(file: string): string {
  return decodeJson({ path: file, bytes: readBytes(file) }).text;
}

/** The `env` of a settings file. The client, too, passes over a file that it cannot read. */
export function readVariables(file: string): Environment {
  try {
    return variablesIn(readSettingsText(file));
  } catch {
    return {};
  }
}

export function variablesIn(text: string): Environment {
  return variablesOf(valueOf(nodeAt(text, ['env'])));
}

export function variablesOf(env: unknown): Record<string, string> {
  const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  const entries = Object.entries(isRecord(env) ? env : {});
  return Object.fromEntries(entries.map(([name, value]) => [name, asText(value ?? '')]));
}
