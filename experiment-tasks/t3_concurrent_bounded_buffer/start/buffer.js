export class ClosedError extends Error {}

export class BoundedBuffer {}
