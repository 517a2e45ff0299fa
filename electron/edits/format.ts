// What Plateau puts into a user's file, said without regard to how that file is written.
import { z } from 'zod';

const entrySchema = z.object({
  /** A `value` is set at the path. An `item` joins the list there. */
  kind: z.enum(['value', 'item']),
  path: z.array(z.string()),
  value: z.unknown(),
  /** Where the value is a list in one string, as PATH is: the member that is ours, whatever the user puts beside it. */
  member: z.object({ text: z.string(), separator: z.string() }).optional(),
  /** What stood there before, as the file spelt it. */
  replaced: z.string().optional(),
});
export type Entry = z.infer<typeof entrySchema>;

/** What was done to a file, which is all that undoing it needs. */
export const editSchema = z.object({
  entries: z.array(entrySchema),
  /** The objects and lists that were made to hold the entries, outermost first. */
  created: z.array(z.array(z.string())),
});
export type Edit = z.infer<typeof editSchema>;

export interface UserFile {
  path: string;
  /** Undefined if there is no file. */
  bytes: Buffer | undefined;
}

/** How to edit one kind of file. Each method throws a UserError that names the place where the file is not valid. */
export interface Format {
  /** An entry that is there already is the user's own, and is not in the edit. */
  add(file: UserFile, entries: readonly Entry[]): { bytes: Buffer | undefined; edit: Edit };
  /** An entry that the user has changed or removed since is theirs, and is left so. */
  remove(file: UserFile, edit: Edit): Buffer | undefined;
  /** Those of the entries that the file holds, each with any tuning that the user has given it. */
  find(file: UserFile, entries: readonly Entry[]): Entry[];
}
