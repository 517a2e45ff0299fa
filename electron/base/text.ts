import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

/** For a user's file that begins with these bytes. Windows PowerShell saves UTF-16. */
export function decoderFor(start: Uint8Array, options?: { ignoreBOM: boolean }): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? 'utf-8', options);
}

/** Undefined unless the text is only digits, and their number is in the range. */
export function parseWholeNumber(text: string, least: number, most: number): number | undefined {
  const value = Number(text);
  return /^\d+$/.test(text) && value >= least && value <= most ? value : undefined;
}

/** JSON escapes only some of the codes that steer a terminal. This escapes the others too, and reads back the same. */
export function inertJson(value: unknown, indent?: number): string {
  const escaped = (code: string): string => `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(/[\u007F-\u009F\p{Bidi_Control}]/gu, escaped);
}
