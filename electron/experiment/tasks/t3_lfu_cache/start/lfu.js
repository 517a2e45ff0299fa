export class LfuCache {}
