/** `store` has `async read(account)` and `async write(account, balance)`. */
export class Bank {
  constructor(store) {
    this.store = store;
  }

  async deposit(account, amount) {
    await this.store.write(account, (await this.store.read(account)) + amount);
  }

  async transfer(from, to, amount) {
    const [source, target] = [await this.store.read(from), await this.store.read(to)];
    if (source < amount) throw new Error('Insufficient funds');
    await this.store.write(from, source - amount);
    await this.store.write(to, target + amount);
  }
}
