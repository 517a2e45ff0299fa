export class Loans {
  #open = new Set();

  #of(member) {
    return [...this.#open].filter((loan) => loan.member === member);
  }

  open(member, isbn, day) {
    this.#open.add({ member, isbn, due: day + 14 });
  }

  count(member) {
    return this.#of(member).length;
  }

  close(member, isbn) {
    const loan = this.#of(member).find((held) => held.isbn === isbn);
    if (!this.#open.delete(loan)) throw new Error('No loan');
    return loan.due;
  }
}
