// A JSON file of settings: read as strictly as a client reads it, and written back in its own encoding.
import { decoderFor } from '../../base/text.ts';
import { UserError } from '../../base/user-error.ts';
import type { Format, UserFile } from '../format.ts';
import { addEntries, findEntries, removeEntries } from './entries.ts';
import { JsonFault, parseObject } from './text.ts';

const BOM = '\uFEFF';

export const jsonFormat: Format = {
  add(file, entries) {
    const json = decodeJson(file);
    const { text, edit } = withPlace(file.path, () => addEntries(json.text, entries));
    return { bytes: text === json.text ? file.bytes : json.encode(text), edit };
  },
  remove(file, edit) {
    const json = decodeJson(file);
    const text = removeEntries(json.text, edit);
    return text === json.text ? file.bytes : json.encode(text);
  },
  find: (file, entries) => findEntries(decodeJson(file).text, entries),
};

export interface JsonText {
  /** A JSON object, with no BOM. */
  text: string;
  /** The bytes for a new text, in this file's encoding. */
  encode(text: string): Buffer;
}

export function decodeJson({ path, bytes }: UserFile): JsonText {
  const decoder = decoderFor(bytes ?? Buffer.alloc(0), { ignoreBOM: true });
  const whole = decoder.decode(bytes);
  // The two that clients read. Any other file fails to come back the same, and is refused.
  const encoding = Buffer.isEncoding(decoder.encoding) ? decoder.encoding : 'utf-8';
  const mark = whole.startsWith(BOM) ? BOM : '';
  const text = whole.trim() === '' ? '{}\n' : whole.slice(mark.length);
  withPlace(path, () => {
    if (bytes && !Buffer.from(whole, encoding).equals(bytes)) {
      throw new JsonFault(text, Math.max(text.indexOf('\uFFFD'), 0), 'the file must be saved as UTF-8');
    }
    parseObject(text);
  });
  return { text, encode: (edited) => Buffer.from(mark + edited, encoding) };
}

/** Runs work on a file's text, and turns a fault in that text into a message that names the file. */
function withPlace<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof JsonFault || error instanceof RangeError)) throw error;
    const problem = error instanceof JsonFault ? error.message : 'it is nested too deeply';
    throw new UserError(`${file} is not valid: ${problem}. It was left as it is. Correct it, then try again.`);
  }
}
