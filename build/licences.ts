import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './launcher/paths.js';

/** The licence of each package that has a file among a bundle's inputs, since most ask to travel with their code. */
export function licenceNotices(inputs: string[]): string {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  return ['# Licences of bundled packages', ...[...folders].sort().map(noticeOf)].join('\n\n');
}

function noticeOf(folder: string): string {
  const read = (name: string): string => fs.readFileSync(path.resolve(ROOT, folder, name), 'utf8');
  const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>;
  const texts = fs.readdirSync(path.resolve(ROOT, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`## ${name} ${version} (${license})`, ...texts.map(read)].join('\n\n');
}
