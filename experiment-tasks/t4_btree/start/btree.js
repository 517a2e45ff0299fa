export class BTree {}
