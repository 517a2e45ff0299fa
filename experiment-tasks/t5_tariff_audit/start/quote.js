import { readdirSync } from 'node:fs';

/** The carriers of a region, sorted by name. */
export function carriers(region) {
  return readdirSync(new URL(`tariffs/${region}`, import.meta.url))
    .map((file) => file.replace('.js', ''))
    .sort();
}

/** Resolves to a price in cents, or null if the carrier refuses the parcel. */
export async function quote(region, carrier, parcel) {
  const tariff = await import(`./tariffs/${region}/${carrier}.js`);
  return tariff.price(parcel);
}
