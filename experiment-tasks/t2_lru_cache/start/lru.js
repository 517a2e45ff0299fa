export class LruCache {}
