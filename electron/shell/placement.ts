import type { Point, Rectangle, Size } from 'electron';

const MARGIN = 6;

/** The point whose display gets the popover: the icon's centre, or the pointer where macOS gives the icon no place. */
export function anchorOf(icon: Rectangle, pointer: Point): Point {
  if (isEmpty(icon)) return pointer;
  return { x: Math.round(icon.x + icon.width / 2), y: Math.round(icon.y + icon.height / 2) };
}

/** Centred under the icon, and wholly inside the work area. With no icon in view, in the top right corner. */
export function placePopover(icon: Rectangle, workArea: Rectangle, wanted: Size): Rectangle {
  const width = Math.min(wanted.width, workArea.width - 2 * MARGIN);
  const height = Math.min(wanted.height, workArea.height - 2 * MARGIN);
  const leftmost = workArea.x + MARGIN;
  const rightmost = workArea.x + workArea.width - MARGIN - width;
  const centre = icon.x + icon.width / 2;
  const isInView = !isEmpty(icon) && centre >= workArea.x && centre <= workArea.x + workArea.width;
  const x = isInView ? Math.min(Math.max(centre - width / 2, leftmost), rightmost) : rightmost;
  // A menu bar that hides itself lies over the work area, so the icon can end below its top.
  const top = isInView ? Math.max(workArea.y, icon.y + icon.height) : workArea.y;
  const y = Math.min(top + MARGIN, workArea.y + workArea.height - MARGIN - height);
  return { x: Math.round(x), y: Math.round(y), width, height };
}

function isEmpty({ width, height }: Rectangle): boolean {
  return width <= 0 || height <= 0;
}
