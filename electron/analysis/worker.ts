// What the thread in each process of the pool runs.
import type { Methods } from './use/method.ts';
import { type FileUse, readUse } from './use/transcript-use.ts';

export default function read({ path, methods }: { path: string; methods?: Methods }): Promise<FileUse> {
  return readUse(path, methods);
}
