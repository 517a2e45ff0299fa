export function problemsIn(root, degree, compare) {
  const found = new Set();
  const leafDepths = new Set();
  const inOrder = [];

  function visit({ keys, children }, depth) {
    const fewest = depth > 0 ? degree - 1 : Math.min(1, children.length);
    if (keys.length < fewest) found.add('underfull');
    if (keys.length > 2 * degree - 1) found.add('overfull');
    if (children.length === 0) leafDepths.add(depth);
    else if (children.length !== keys.length + 1) found.add('children');
    for (let index = 0; index < Math.max(keys.length, children.length); index++) {
      if (index < children.length) visit(children[index], depth + 1);
      if (index < keys.length) inOrder.push(keys[index]);
    }
  }

  visit(root, 0);
  if (leafDepths.size > 1) found.add('depth');
  if (inOrder.some((key, index) => index > 0 && compare(inOrder[index - 1], key) >= 0)) found.add('order');
  return ['children', 'depth', 'order', 'overfull', 'underfull'].filter((problem) => found.has(problem));
}

/** Replaces the node on top of a stack by its children and entries, the first on top. */
function open(stack) {
  const { entries, children } = stack.pop();
  const parts = children.slice(0, 1);
  for (const [index, entry] of entries.entries()) parts.push(entry, ...children.slice(index + 1, index + 2));
  stack.push(...parts.reverse());
}

export function changesBetween(before, after, compare) {
  const [ours, theirs] = [[before], [after]];
  const changes = [];
  const nodeSize = (part) => part?.size ?? -1;
  while (ours.length > 0 || theirs.length > 0) {
    const [a, b] = [ours.at(-1), theirs.at(-1)];
    if (a === b) {
      ours.pop();
      theirs.pop();
    } else if (nodeSize(a) >= 0 || nodeSize(b) >= 0) {
      open(nodeSize(a) >= nodeSize(b) ? ours : theirs);
    } else {
      const order = a && b ? compare(a[0], b[0]) : Number(!a) - Number(!b);
      if (order <= 0) ours.pop();
      if (order >= 0) theirs.pop();
      if (order < 0) changes.push({ key: a[0], change: 'removed' });
      else if (order > 0) changes.push({ key: b[0], change: 'added' });
      else if (!Object.is(a[1], b[1])) changes.push({ key: a[0], change: 'changed' });
    }
  }
  return changes;
}
