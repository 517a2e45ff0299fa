export class FeedError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}
