// Token estimates from sizes alone. The ledger corrects them with the usage that the API reports.
import { type Block, blocksOf, isRecord, isThinking } from './wire.ts';

/** For a fine tokenizer, on code and tool output. A dialect's `initialScale` says how a model's own differs. */
const TOKENS_PER_CHARACTER = 0.42;
/** A signature is the thinking itself, encrypted and in base64. */
const TOKENS_PER_SIGNATURE_CHARACTER = 0.28;
const IMAGE_TOKENS = 1500;
const PDF_CHARACTERS_PER_TOKEN = 60;
const CALL_FRAME_TOKENS = 38;
const RESULT_FRAME_TOKENS = 26;

/** What a call and its result cost when both are empty. */
export const PAIR_TOKENS = CALL_FRAME_TOKENS + RESULT_FRAME_TOKENS;

export function tokensIn(characters: number): number {
  return Math.ceil(characters * TOKENS_PER_CHARACTER);
}

export function charactersFor(tokens: number): number {
  return Math.round(tokens / TOKENS_PER_CHARACTER);
}

export function blockTokens(block: Block): number {
  if (isThinking(block)) return Math.ceil(signatureOf(block).length * TOKENS_PER_SIGNATURE_CHARACTER);
  switch (block.type) {
    case 'text':
      return 2 + tokensIn(block.text?.length ?? 0);
    case 'tool_use':
      return CALL_FRAME_TOKENS + tokensIn(JSON.stringify(block.input ?? {}).length);
    case 'tool_result':
      return blocksOf(block.content).reduce((sum, part) => sum + blockTokens(part), RESULT_FRAME_TOKENS);
    case 'image':
      return IMAGE_TOKENS;
    case 'document':
      if (isRecord(block.source) && block.source.type === 'base64') {
        return IMAGE_TOKENS + Math.ceil(String(block.source.data).length / PDF_CHARACTERS_PER_TOKEN);
      }
  }
  return tokensIn(JSON.stringify(block).length);
}

export function signatureOf(thinking: Block): string {
  const signature = thinking.signature ?? thinking.data;
  return typeof signature === 'string' ? signature : '';
}
