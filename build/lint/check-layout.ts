import fs from 'node:fs';
import { clientWordsInCore, folderCycles } from './layout.ts';

const files = fs.globSync('{electron,shared}/**/*.ts').filter((file) => !file.endsWith('.test.ts'));
const sources = new Map(files.map((file) => [file, fs.readFileSync(file, 'utf8')]));
const faults = [...folderCycles(sources), ...clientWordsInCore(sources)];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
