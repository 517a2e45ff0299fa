// What the thread in each process of the pool runs.
import { type FileUse, readUse } from './use/transcript-use.ts';
import { type MeasuredFile, measureFile } from './measure.ts';
import type { Method } from './method.ts';

export function measure({ path, method }: { path: string; method: Method }): Promise<MeasuredFile> {
  return measureFile(path, method);
}

export function survey({ path }: { path: string }): Promise<FileUse> {
  return readUse(path);
}
