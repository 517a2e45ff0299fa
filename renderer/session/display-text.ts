/** A path's end says more than its start, and it is the end that a narrow column would cut off. */
export function withoutFolder(label: string, project: string | null): string {
  return project ? label.replaceAll(`${project}/`, '') : label;
}

/** Escapes and carriage returns are part of what compression removes, so they are spelt out. */
export function showControls(text: string): string {
  return text.replaceAll('\u001b', '\\e').replaceAll('\r', '\\r');
}
