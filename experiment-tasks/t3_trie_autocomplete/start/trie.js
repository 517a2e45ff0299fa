export class Autocomplete {}
