import { Catalogue } from './catalogue.js';
import { Fines } from './fines.js';
import { Loans } from './loans.js';

export class Library {
  constructor({ catalogue = new Catalogue(), loans = new Loans(), fines = new Fines() } = {}) {
    Object.assign(this, { catalogue, loans, fines });
  }

  addBook(isbn, copies) {
    this.catalogue.add(isbn, copies);
  }

  borrow(member, isbn, day) {
    if (this.fines.owed(member) >= 500) throw new Error('Unpaid fines');
    if (this.loans.count(member) >= 3) throw new Error('Too many loans');
    this.catalogue.take(isbn);
    this.loans.open(member, isbn, day);
  }

  giveBack(member, isbn, day) {
    this.fines.charge(member, day - this.loans.close(member, isbn));
    this.catalogue.giveBack(isbn);
    return this.fines.owed(member);
  }

  pay(member, cents) {
    this.fines.pay(member, cents);
  }
}
