import { readdir } from 'node:fs/promises';

export async function quote(region, carrier, parcel) {
  return (await import(`./tariffs/${region}/${carrier}.js`)).price(parcel);
}

export async function cheapest(region, parcel) {
  let best = null;
  for (const file of (await readdir(`${import.meta.dirname}/tariffs/${region}`)).sort()) {
    const carrier = file.slice(0, -3);
    const cents = await quote(region, carrier, parcel);
    if (cents !== null && cents < (best?.cents ?? Infinity)) best = { carrier, cents };
  }
  return best;
}
