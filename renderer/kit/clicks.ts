import type { MouseEventHandler } from 'react';

/** The first click of a double click can move another button under the pointer, which the second must not press. */
export function onFirstClick(action: () => void): MouseEventHandler {
  return ({ detail }) => {
    if (detail <= 1) action();
  };
}
