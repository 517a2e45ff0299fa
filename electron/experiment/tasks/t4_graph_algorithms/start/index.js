export class Graph {}
