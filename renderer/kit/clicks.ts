import type { MouseEvent, MouseEventHandler } from 'react';

/** The first click of a double click can move another button under the pointer, which the second must not press. */
export function onFirstClick(action: (event: MouseEvent) => void): MouseEventHandler {
  return (event) => {
    if (event.detail <= 1) action(event);
  };
}
