export class Fines {
  #owed = new Map();

  owed(member) {
    return this.#owed.get(member) ?? 0;
  }

  charge(member, daysLate) {
    if (daysLate > 0) this.#owed.set(member, this.owed(member) + Math.min(daysLate * 25, 1000));
  }

  pay(member, cents) {
    this.#owed.set(member, Math.max(0, this.owed(member) - cents));
  }
}
