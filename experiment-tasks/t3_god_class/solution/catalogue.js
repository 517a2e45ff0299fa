export class Catalogue {
  #copies = new Map();

  available(isbn) {
    return this.#copies.get(isbn) ?? 0;
  }

  add(isbn, copies) {
    this.#copies.set(isbn, this.available(isbn) + copies);
  }

  take(isbn) {
    if (this.available(isbn) === 0) throw new Error('No copy');
    this.add(isbn, -1);
  }

  giveBack(isbn) {
    this.add(isbn, 1);
  }
}
