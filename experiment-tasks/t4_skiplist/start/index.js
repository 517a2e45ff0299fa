export class SkipList {}

export class SortedSet {}
