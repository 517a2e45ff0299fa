export class Library {
  shelf = {};
  borrowed = [];
  debts = {};

  addBook(isbn, copies) {
    this.shelf[isbn] = (this.shelf[isbn] ?? 0) + copies;
  }

  borrow(member, isbn, day) {
    if ((this.debts[member] ?? 0) >= 500) throw new Error('Unpaid fines');
    if (this.borrowed.filter((loan) => loan.member === member).length >= 3) throw new Error('Too many loans');
    if (!this.shelf[isbn]) throw new Error('No copy');
    this.shelf[isbn]--;
    this.borrowed.push({ member, isbn, due: day + 14 });
  }

  giveBack(member, isbn, day) {
    const index = this.borrowed.findIndex((loan) => loan.member === member && loan.isbn === isbn);
    if (index < 0) throw new Error('No loan');
    const late = day - this.borrowed.splice(index, 1)[0].due;
    this.shelf[isbn]++;
    if (late > 0) this.debts[member] = (this.debts[member] ?? 0) + Math.min(late * 25, 1000);
    return this.debts[member] ?? 0;
  }

  pay(member, cents) {
    this.debts[member] = Math.max(0, (this.debts[member] ?? 0) - cents);
  }
}
