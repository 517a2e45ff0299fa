// What each thread of the pool runs.
import { type MeasuredFile, type Method, measureFile } from './measure.ts';

export default function measure({ path, method }: { path: string; method: Method }): Promise<MeasuredFile> {
  return measureFile(path, method);
}
