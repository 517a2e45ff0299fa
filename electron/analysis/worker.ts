// What the thread in each process of the pool runs.
import type { Method } from './use/method.ts';
import { type FileUse, readUse } from './use/transcript-use.ts';

export default function read({ path, method }: { path: string; method?: Method }): Promise<FileUse> {
  return readUse(path, method);
}
