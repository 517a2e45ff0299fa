// The report as one file: the app's own view of it, with the script, the styles and the data inside.
import fs from 'node:fs';
import type { Report } from '../../../shared/experiment.ts';
import { builtPath } from '../../install/installation.ts';

/** Undefined in a checkout that has not been built. */
export function reportAsHtml(report: Report): string | undefined {
  if (!fs.existsSync(builtPath('report', 'report.js'))) return undefined;
  const built = (name: string): string => fs.readFileSync(builtPath('report', name), 'utf8');
  // The data holds the model's words, and `<` is the only way out of a script element.
  const data = JSON.stringify(report).replaceAll('<', '\\u003c');
  const script = built('report.js').replace(/<(?=!--|\/?script)/gi, '\\x3c');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Plateau experiment</title>
<style>${built('report.css')}</style>
</head>
<body>
<main id="root"></main>
<script id="report" type="application/json">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}
