const times = (length, count) => (length === 0 || count === 0 ? 0 : length * count);

export function lengthsOf(node) {
  switch (node.type) {
    case 'set':
      return { min: 1, max: 1 };
    case 'reference':
      return { min: 0, max: Infinity };
    case 'capture':
      return lengthsOf(node.body);
    case 'sequence':
      return node.items
        .map(lengthsOf)
        .reduce((a, b) => ({ min: a.min + b.min, max: a.max + b.max }), { min: 0, max: 0 });
    case 'either': {
      const [left, right] = [lengthsOf(node.left), lengthsOf(node.right)];
      return { min: Math.min(left.min, right.min), max: Math.max(left.max, right.max) };
    }
    case 'repeat': {
      const { min, max } = lengthsOf(node.body);
      return { min: times(min, node.min), max: times(max, node.max) };
    }
    default:
      return { min: 0, max: 0 };
  }
}
