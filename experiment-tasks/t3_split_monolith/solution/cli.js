import { readFileSync } from 'node:fs';
import { buildReport } from './report.js';

console.log(buildReport(readFileSync(0, 'utf8'), ...process.argv.slice(2)));
