import type { ExportRequest } from '../../shared/api/history.ts';
import { showFailure } from './act.ts';
import { client } from './link.ts';

// The browser reads the file some time after the click, and gives no sign when it has.
const RELEASE_AFTER_MS = 60_000;

export function saveFile(fileName: string, blob: Blob): void {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: fileName });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), RELEASE_AFTER_MS);
}

export function download(request: ExportRequest): void {
  client.download(request).then(({ fileName, blob }) => saveFile(fileName, blob), showFailure);
}
