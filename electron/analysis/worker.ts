// What each thread of the pool runs.
import { type MeasuredFile, measureFile } from './measure.ts';
import type { Method } from './method.ts';

export default function measure({ path, method }: { path: string; method: Method }): Promise<MeasuredFile> {
  return measureFile(path, method);
}
