import { readFileSync } from 'node:fs';
import { buildReport, setCurrency } from './report.js';

const [column, symbol] = process.argv.slice(2);
if (symbol) setCurrency(symbol);
console.log(buildReport(readFileSync(0, 'utf8'), column));
