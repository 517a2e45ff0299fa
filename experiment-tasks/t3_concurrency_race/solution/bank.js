export class Bank {
  #lastTurn = new Map();

  constructor(store) {
    this.store = store;
  }

  // Joining every queue in one step gives all operations one order, so none can deadlock.
  #inTurn(accounts, action) {
    const turn = Promise.allSettled(accounts.flatMap((account) => this.#lastTurn.get(account) ?? [])).then(action);
    for (const account of accounts) this.#lastTurn.set(account, turn);
    return turn;
  }

  async #add(account, amount) {
    const balance = (await this.store.read(account)) + amount;
    if (balance < 0) throw new Error('Insufficient funds');
    await this.store.write(account, balance);
  }

  deposit(account, amount) {
    return this.#inTurn([account], () => this.#add(account, amount));
  }

  transfer(from, to, amount) {
    return this.#inTurn([from, to], async () => {
      await this.#add(from, -amount);
      await this.#add(to, amount);
    });
  }
}
