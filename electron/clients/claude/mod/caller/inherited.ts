// Gives a session its own copies of the saved files that its history names elsewhere: a fork's parent's, or those of release 0.2.
import { copySavedFiles } from '../../../../store/saved-files.ts';
import type { Store } from '../../../../store/store.ts';
import type { CheckedEvent } from '../events.ts';
import type { Answer } from '../plugin/hooks/protocol.ts';

/** A saved file's name stands for its content. Only the stub's first line is Plateau's own. */
const SAVED_FILE = /\/((?:[a-z]+-)?[\w-]{8,}\.[a-z]{3,4})(?=[ \]])/g;

export function inherit({ who, stubs }: CheckedEvent<'inherit'>, store: Store): Answer {
  const ownFolder = `${who.transcriptPath.replace(/\.jsonl$/, '')}/`;
  const foreign = stubs.map((stub) => stub.split('\n', 1)[0] ?? '').filter((line) => !line.includes(ownFolder));
  const names = foreign.flatMap((line) => [...line.matchAll(SAVED_FILE)].flatMap(([, name]) => name ?? []));
  const folder = names.length > 0 ? copySavedFiles(store, who.sessionId, who.transcriptPath, names) : undefined;
  return {
    text:
      folder &&
      `The saved files that earlier results name are also in ${folder} , under the same names. Read them there.`,
  };
}
