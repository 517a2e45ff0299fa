export class PersistentQueue {}
